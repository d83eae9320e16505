package dev.rivumi.runtime.store;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.run.RunEvent;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.threads.AwakeClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The news of transactions that failed at their commit, and so may have taken effect all the same. Thread-safe. */
public final class LostReplies {
    /** Longer than a database lets a transaction stay open. */
    private static final Duration COMMIT_TIME = Duration.ofSeconds(30);

    private record Unconfirmed(RunUpdate update, Deadline settled) {}

    private final Database database;
    private final Map<String, Unconfirmed> byRun = new ConcurrentHashMap<>();

    LostReplies(Database database) {
        this.database = database;
    }

    /** Runs a transaction that makes news, and remembers the news if it is unknown whether it was committed. */
    Optional<RunUpdate> write(Database.Work<Optional<RunUpdate>> transaction) {
        List<RunUpdate> written = new ArrayList<>();
        try {
            return database.write(sql -> {
                written.clear();
                Optional<RunUpdate> update = transaction.run(sql);
                update.ifPresent(written::add);
                return update;
            });
        } catch (DatabaseException e) {
            written.forEach(update ->
                    byRun.put(update.runId(), new Unconfirmed(update, AwakeClock.deadlineAfter(COMMIT_TIME))));
            throw e;
        }
    }

    public void forget(String runId) {
        byRun.remove(runId);
    }

    public List<String> runIds() {
        return List.copyOf(byRun.keySet());
    }

    /** Returns, to one caller only, a run's news that turns out to have been committed. */
    public Optional<RunUpdate> confirm(String runId) {
        Unconfirmed unconfirmed = byRun.get(runId);
        if (unconfirmed == null) {
            return Optional.empty();
        }
        List<RunEvent> events = unconfirmed.update().events();
        RunEvent last = events.get(events.size() - 1);
        // An event holds its time, so no other transaction's is the same.
        Optional<String> stored = database.read(sql -> sql.first(
                "SELECT content FROM rivumi_events WHERE run_id = ? AND seq = ?",
                row -> row.text("content"),
                runId,
                last.sequence()));
        boolean settled = (stored.isPresent() || unconfirmed.settled().passed()) && byRun.remove(runId, unconfirmed);
        return stored.filter(event -> settled && event.equals(last.toJson())).map(event -> unconfirmed.update());
    }
}
