package dev.rivumi.runtime.lifecycle;

import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.setup.SetupCache;
import dev.rivumi.runtime.threads.Deadline;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A host's set-up cache, and the turns that keep runs which arrive together from all filling it. Thread-safe. */
public final class Setups {
    private final @Nullable SetupCache cache;
    private final ConcurrentMap<String, CompletableFuture<Optional<RunEnded>>> turns = new ConcurrentHashMap<>();

    /** @param cache absent if no environment has a set-up */
    public Setups(@Nullable SetupCache cache) {
        this.cache = cache;
    }

    SetupCache cache() {
        return Objects.requireNonNull(cache, "No environment has a set-up.");
    }

    /**
     * Does the work once no other run is at this key. If that run's set-up fails, so does this one's, untried; if it
     * ends in any other way, as by being cancelled, the next in line takes over.
     */
    <T> T inTurn(String key, Steps steps, Deadline patience, Supplier<T> work) {
        CompletableFuture<Optional<RunEnded>> mine = new CompletableFuture<>();
        for (CompletableFuture<Optional<RunEnded>> other; (other = turns.putIfAbsent(key, mine)) != null; ) {
            Optional<RunEnded> failure = steps.call("wait for another run's set-up", patience, other::get);
            if (failure.isPresent()) {
                throw failure.get();
            }
        }
        Optional<RunEnded> failure = Optional.empty();
        try {
            return work.get();
        } catch (RunEnded e) {
            failure = Optional.of(e).filter(ended -> ended.reason() == RunReason.SETUP_FAILED);
            throw e;
        } finally {
            turns.remove(key);
            mine.complete(failure);
        }
    }
}
