package dev.rivumi.runtime.lifecycle.setup;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.lifecycle.steps.RunFailure;
import dev.rivumi.runtime.lifecycle.steps.StepFailedException;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;

/** Keeps the runs that arrive together on one host from all running the same set-up. Thread-safe. */
public final class SetupTurns {
    private final ConcurrentMap<List<String>, CompletableFuture<Optional<RunFailure>>> turns =
            new ConcurrentHashMap<>();

    /**
     * Does the work once no other run of the owner is at this key. If that run's set-up fails, so does this one's,
     * untried; if it ends in any other way, as by being cancelled, the next in line takes over.
     */
    <T> T inTurn(String owner, String key, Steps steps, Deadline deadline, Supplier<T> work) {
        List<String> turn = List.of(owner, key);
        CompletableFuture<Optional<RunFailure>> mine = new CompletableFuture<>();
        for (CompletableFuture<Optional<RunFailure>> other; (other = turns.putIfAbsent(turn, mine)) != null; ) {
            Optional<RunFailure> failure = steps.call("wait for another run's set-up", deadline, other::get);
            if (failure.isPresent()) {
                throw new StepFailedException(failure.get());
            }
        }
        Optional<RunFailure> failure = Optional.empty();
        try {
            return work.get();
        } catch (StepFailedException e) {
            failure = Optional.of(e.failure()).filter(ended -> ended.reason() == RunReason.SETUP_FAILED);
            throw e;
        } finally {
            turns.remove(turn);
            mine.complete(failure);
        }
    }
}
