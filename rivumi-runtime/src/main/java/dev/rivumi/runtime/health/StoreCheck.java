package dev.rivumi.runtime.health;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.store.RunQueries;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.threads.Threads;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Asks the store how long its queue is. Callers share one question, so a store that hangs holds one thread. */
public final class StoreCheck {
    private static final Duration ANSWER_TIME = Duration.ofSeconds(2);

    private record Question(Deadline due, CompletableFuture<Optional<String>> fault) {}

    private final RunQueries queries;
    private final Threads threads;
    private @Nullable Question latest;
    private volatile long queued;

    public StoreCheck(RunQueries queries, Threads threads) {
        this.queries = queries;
        this.threads = threads;
    }

    /** Returns why the store does not answer, if it does not. */
    public Optional<String> fault() {
        Question question = question();
        return question.due().await(question.fault())
                ? question.fault().join()
                : Optional.of("The store does not answer. Check the database and the way to it.");
    }

    /** Returns the length of the queue in the store's last answer. */
    public long queued() {
        return queued;
    }

    private synchronized Question question() {
        if (latest == null || latest.fault().isDone()) {
            latest = new Question(
                    AwakeClock.deadlineAfter(ANSWER_TIME), CompletableFuture.supplyAsync(this::ask, threads::execute));
        }
        return latest;
    }

    private Optional<String> ask() {
        try {
            queued = queries.queued();
            return Optional.empty();
        } catch (DatabaseException e) {
            // A driver's own words may name the database's address and user, and anybody may ask for health.
            return Optional.of("The store is not available. Check that the database is up; the host's log says more.");
        }
    }
}
