package dev.rivumi.runtime.lifecycle.steps;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.sql.StoreRetries;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.RunUpdate;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.runtime.store.UnstoredEndings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Stores what happens to runs, and only then tells of it. Thread-safe.
 *
 * @param eventAdded asks, without waiting, for the attempts' events to be stored
 * @param publisher tells listeners and waiting callers what has been stored, without waiting
 */
public record EventRecorder(Store store, int maxAttempts, Runnable eventAdded, Consumer<RunUpdate> publisher) {
    /** Returns false if the claim is stale. */
    boolean append(Claim claim, List<RunEvent> events) {
        boolean held = store.events().append(claim, events);
        if (held) {
            publisher.accept(new RunUpdate(claim.runId(), events, null));
        }
        return held;
    }

    /** Commits an attempt's outcome after its last events. Returns false if the claim is stale. May be repeated. */
    public boolean finish(Claim claim, AttemptEnding ending, List<RunEvent> lastEvents) {
        if (store.unstored().find(claim.runId()).isPresent()) {
            return false;
        }
        Optional<RunUpdate> stored = ending.requeue().isPresent()
                ? store.endings().putBack(claim, ending.requeue().get(), ending.result(), lastEvents)
                : store.endings().finish(claim, ending.result(), lastEvents, maxAttempts);
        Optional<RunUpdate> update = stored.or(() -> store.lostReplies().confirm(claim.runId()));
        update.ifPresent(publisher);
        return update.isPresent();
    }

    /** Ends a run whose result the store will not take, for all who ask this host. {@link #catchUp} stores it later. */
    void finishInMemory(Claim claim, RunResult outcome, List<RunEvent> lastEvents, long sequence) {
        RunResult.Builder result = outcome.toBuilder()
                .owner(claim.owner())
                .attempt(claim.attempt())
                .finishedAt(Instant.now());
        try {
            store.queries()
                    .find(claim.runId())
                    .ifPresent(run -> result.labels(run.labels())
                            .usage(run.usage())
                            .submittedAt(run.submittedAt().orElse(null))
                            .startedAt(run.startedAt().orElse(null)));
        } catch (DatabaseException e) {
            result.warnings(List.of("The store did not answer, so this result lacks the run's usage and labels."));
        }
        publisher.accept(store.unstored()
                .add(claim, result.build(), lastEvents, sequence)
                .update());
    }

    /** Stores the runs that ended in memory, and tells of commits that succeeded although their reply was lost. */
    public void catchUp() {
        store.unstored().all().forEach(this::storeLate);
        for (String runId : store.lostReplies().runIds()) {
            store.lostReplies().confirm(runId).ifPresent(publisher);
        }
    }

    /** Everybody has heard of its end, so nothing is published. */
    private void storeLate(UnstoredEndings.Entry ended) {
        Claim claim = ended.claim();
        boolean mayShrink = store.claims().takesWrites(claim);
        try {
            store.endings().finish(claim, ended.result(), ended.lastEvents(), maxAttempts);
        } catch (RuntimeException | Error e) {
            if (!mayShrink || StoreRetries.isOutage(e)) {
                throw e;
            }
            store.endings().finish(claim, ResultCommit.small(ended.result()), ended.lastEvents(), maxAttempts);
        } finally {
            store.lostReplies().forget(claim.runId());
        }
        store.unstored().remove(claim.runId());
    }
}
