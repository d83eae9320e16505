package dev.rivumi.runtime.lifecycle;

import dev.rivumi.runtime.sandboxes.Sandboxes;
import dev.rivumi.runtime.store.News;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.runtime.threads.Threads;
import java.net.URI;
import java.util.function.Consumer;

/**
 * What the attempts of one host share.
 *
 * @param eventAdded asks, without waiting, for the attempts' events to be stored
 * @param publisher tells listeners and waiting callers what has been stored, without waiting
 */
public record Services(
        Offer offer,
        Store store,
        Sandboxes sandboxes,
        Setups setups,
        Tokens tokens,
        URI gatewayUrl,
        Threads threads,
        int maxAttempts,
        Runnable eventAdded,
        Consumer<News> publisher) {}
