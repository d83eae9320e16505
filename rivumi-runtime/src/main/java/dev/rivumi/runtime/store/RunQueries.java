package dev.rivumi.runtime.store;

import dev.rivumi.run.RunPage;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.content.Batches;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import dev.rivumi.runtime.store.payload.RunPayload;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Questions about runs, which any host can answer. */
public record RunQueries(Database database, UnstoredEndings unstored) {
    /** How far a run has come. */
    public record Progress(long lastEvent, boolean ended) {}

    private static final int IDS_PER_QUERY = 500;

    /** Returns a run as it stands: its whole result if it has ended. */
    public Optional<RunResult> find(String runId) {
        return unstored.find(runId).map(UnstoredEndings.Entry::result).or(() -> findStored(runId));
    }

    private Optional<RunResult> findStored(String runId) {
        return database.read(sql -> {
            Optional<RunResult> summary = sql.first(
                    "SELECT " + RunSummaries.COLUMNS + " FROM rivumi_runs WHERE id = ?", RunSummaries::decode, runId);
            if (summary.isEmpty()) {
                return summary;
            }
            if (summary.get().status().isTerminal()) {
                return result(sql, runId);
            }
            TokenLedger.Spending spent = TokenLedger.spending(sql, runId);
            return Optional.of(summary.get().toBuilder().usage(spent.usage()).build());
        });
    }

    /** Leaves out the runs that do not exist. */
    public Map<String, Progress> progress(List<String> wanted) {
        Map<String, Progress> progress = new HashMap<>();
        List<String> runIds = new ArrayList<>();
        for (String id : wanted) {
            unstored.find(id)
                    .ifPresentOrElse(
                            ended -> progress.put(
                                    id, new Progress(ended.finished().sequence(), true)),
                            () -> runIds.add(id));
        }
        for (List<String> ids : Batches.ofSize(IDS_PER_QUERY, runIds)) {
            database.read(sql -> sql.list(
                            "SELECT id, last_event, finished_at FROM rivumi_runs WHERE id IN ("
                                    + Sql.placeholders(ids.size()) + ")",
                            row -> Map.entry(
                                    row.text("id"), new Progress(row.number("last_event"), row.flag("finished_at"))),
                            ids.toArray()))
                    .forEach(entry -> progress.put(entry.getKey(), entry.getValue()));
        }
        return progress;
    }

    /** Returns how many runs wait for a host. */
    public long queued() {
        return database.read(OwnerCounts::queued);
    }

    /** Returns a page of summaries. A cursor that no page gave is an {@link IllegalArgumentException}. */
    public RunPage list(RunQuery query) {
        StringBuilder from = new StringBuilder("rivumi_runs r");
        List<Object> values = new ArrayList<>();
        for (Map.Entry<String, String> label : query.labels().entrySet()) {
            from.append(" JOIN rivumi_labels l ON l.run_seq = r.seq AND l.name = ? AND l.value = ?"
                    .replace(" l", " l" + values.size()));
            values.addAll(List.of(label.getKey(), label.getValue()));
        }
        // Ordering by the first label's copy of the number lets its index give the page directly.
        String order = values.isEmpty() ? "r.seq" : "l0.run_seq";
        from.append(" WHERE ").append(order).append(" < ?");
        Optional<PageCursor> cursor = query.cursor().map(PageCursor::parse);
        Optional<Long> position = cursor.flatMap(this::position);
        values.add(position.orElse(Long.MAX_VALUE));
        if (cursor.isPresent() && position.isEmpty()) {
            from.append(" AND created_at < ?");
            values.add(cursor.get().createdAt());
        }
        query.owner().ifPresent(owner -> {
            from.append(" AND owner = ?");
            values.add(owner);
        });
        query.status().ifPresent(status -> {
            from.append(" AND status = ?");
            values.add(status.id());
        });
        values.add(query.limit() + 1);
        List<RunResult> found = database.read(sql -> sql.list(
                "SELECT " + RunSummaries.COLUMNS + " FROM " + from + " ORDER BY " + order + " DESC LIMIT ?",
                RunSummaries::decode,
                values.toArray()));
        if (found.size() <= query.limit()) {
            return RunPage.of(found, null);
        }
        PageCursor next = PageCursor.after(found.get(query.limit() - 1));
        return RunPage.of(found.subList(0, query.limit()), next.text());
    }

    private static Optional<RunResult> result(Sql sql, String runId) throws SQLException, IOException {
        try {
            return Optional.of(RunResult.fromJson(RunPayload.RESULT.open(sql, runId)));
        } catch (IllegalArgumentException cutShort) {
            // Retention may have deleted the run while its pieces were being read.
            if (sql.exists("SELECT 1 FROM rivumi_runs WHERE id = ?", runId)) {
                throw cutShort;
            }
            return Optional.empty();
        }
    }

    private Optional<Long> position(PageCursor cursor) {
        return database.read(
                sql -> sql.first("SELECT seq FROM rivumi_runs WHERE id = ?", row -> row.number("seq"), cursor.runId()));
    }
}
