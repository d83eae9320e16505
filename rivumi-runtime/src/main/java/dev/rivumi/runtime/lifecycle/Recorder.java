package dev.rivumi.runtime.lifecycle;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.News;
import dev.rivumi.runtime.store.Requeue;
import dev.rivumi.runtime.store.Store;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Stores what happens to runs, and only then tells of it. Thread-safe.
 *
 * @param eventAdded asks, without waiting, for the attempts' events to be stored
 * @param publisher tells listeners and waiting callers what has been stored, without waiting
 */
public record Recorder(Store store, int maxAttempts, Runnable eventAdded, Consumer<News> publisher) {
    /** Returns false if the claim is stale. */
    boolean append(Claim claim, List<RunEvent> events) {
        boolean held = store.events().append(claim, events);
        if (held) {
            publisher.accept(new News(claim.runId(), events, null));
        }
        return held;
    }

    /** Commits an attempt's outcome after its last events. Returns false if the claim is stale. May be repeated. */
    public boolean finish(Claim claim, RunResult outcome, List<RunEvent> lastEvents) {
        return published(store.endings().finish(claim, outcome, lastEvents, maxAttempts));
    }

    /** Does likewise, but first tries to put the run back in the queue. */
    public boolean putBack(Claim claim, Requeue why, RunResult otherwise, List<RunEvent> lastEvents) {
        return published(store.endings().putBack(claim, why, otherwise, lastEvents));
    }

    private boolean published(Optional<News> ending) {
        ending.ifPresent(publisher);
        return ending.isPresent();
    }
}
