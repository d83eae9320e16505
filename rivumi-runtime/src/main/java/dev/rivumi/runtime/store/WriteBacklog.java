package dev.rivumi.runtime.store;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.threads.AwakeClock;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes about a run's model calls that the store failed to take, until it does. None is made twice. Thread-safe. */
final class WriteBacklog {
    private static final Logger LOG = LoggerFactory.getLogger(WriteBacklog.class);

    /** Longer than a run waits for its store. */
    private static final Duration KEEP_TIME = Duration.ofMinutes(2);

    private record Write(String runId, Database.Action action, Deadline givenUp) {}

    private final Database database;
    private final Queue<Write> writes = new ConcurrentLinkedQueue<>();

    WriteBacklog(Database database) {
        this.database = database;
    }

    void writeNowOrLater(String runId, Database.Action action) {
        Write write = new Write(runId, action, AwakeClock.deadlineAfter(KEEP_TIME));
        try {
            make(write);
        } catch (DatabaseException e) {
            writes.add(write);
            LOG.warn("A model call of run {} will be recorded later. {}", runId, e.getMessage());
        }
    }

    /** Makes the writes that are owed for a run, and throws if the store still fails. */
    void catchUp(String runId) {
        writes.stream().filter(write -> write.runId().equals(runId)).forEach(this::repeat);
    }

    /** Does the same for all runs, and gives up the writes that are too old. */
    void catchUp() {
        for (Write write : List.copyOf(writes)) {
            if (write.givenUp().passed() && writes.remove(write)) {
                LOG.error(
                        "A model call of run {} was never recorded, and counts with all that it reserved.",
                        write.runId());
            }
        }
        writes.forEach(this::repeat);
    }

    private synchronized void repeat(Write write) {
        if (writes.contains(write)) {
            make(write);
            writes.remove(write);
        }
    }

    /** Throws only if the write has surely had no effect. A second release of a call's tokens would raise the budget. */
    private void make(Write write) {
        AtomicBoolean committing = new AtomicBoolean();
        try {
            // A power cut that undoes this leaves the reservation charged, as one just before it does.
            database.executeWithoutSync(sql -> {
                write.action().run(sql);
                committing.set(true);
            });
        } catch (DatabaseException e) {
            if (!committing.get() || !e.isOutage()) {
                throw e;
            }
            LOG.warn("A model call of run {} may count with all that it reserved. {}", write.runId(), e.getMessage());
        }
    }
}
