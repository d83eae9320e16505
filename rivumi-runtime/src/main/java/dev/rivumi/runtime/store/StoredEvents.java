package dev.rivumi.runtime.store;

import dev.rivumi.run.RunEvent;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The events of runs, numbered from 1 without gaps. */
public record StoredEvents(Database database, UnstoredEndings unstored) {
    static final String TRACE_PARENT = "traceparent";
    private static final int BATCH = 500;

    /** Stores the events that follow the run's last. Returns false if the claim is stale. May be repeated. */
    public boolean append(Claim claim, List<RunEvent> events) {
        return database.write(sql -> {
            long last = events.get(events.size() - 1).sequence();
            String advance = "UPDATE rivumi_runs SET last_event = ? WHERE id = ? AND version = ?";
            if (sql.update(advance, last, claim.runId(), claim.version()) == 0) {
                return false;
            }
            insert(sql, events);
            return true;
        });
    }

    public List<RunEvent> after(String runId, long sequence) {
        return unstored.find(runId)
                .map(ended -> ended.update().events())
                .filter(last -> last.get(0).sequence() <= sequence + 1)
                .map(last -> last.stream()
                        .filter(event -> event.sequence() > sequence)
                        .toList())
                .orElseGet(() -> storedAfter(runId, sequence));
    }

    private List<RunEvent> storedAfter(String runId, long sequence) {
        return database.read(sql -> sql.list(
                "SELECT content FROM rivumi_events WHERE run_id = ? AND seq > ? ORDER BY seq LIMIT " + BATCH,
                row -> RunEvent.fromJson(row.text("content")),
                runId,
                sequence));
    }

    /** Returns the span that the run was submitted in, which its first event holds. */
    public Optional<String> traceParent(String runId) {
        return database.read(sql -> sql.first(
                        "SELECT content FROM rivumi_events WHERE run_id = ? AND seq = 1",
                        row -> RunEvent.fromJson(row.text("content")),
                        runId))
                .map(queued -> queued.attributes().get(TRACE_PARENT));
    }

    static RunEvent insert(Sql sql, String runId, long sequence, String type, String text, Map<String, String> details)
            throws SQLException {
        RunEvent event = RunEvent.of(runId, sequence, Instant.now(), type, text, details);
        insert(sql, List.of(event));
        return event;
    }

    static void insert(Sql sql, List<RunEvent> events) throws SQLException {
        for (RunEvent event : events) {
            sql.update(
                    "INSERT INTO rivumi_events VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                    event.runId(),
                    event.sequence(),
                    event.toJson());
        }
    }
}
