package dev.rivumi.runtime.store;

import dev.rivumi.runtime.sql.Row;
import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/**
 * The right to work on a running run. Every transition raises the run's version, so a write made with an old claim
 * changes nothing.
 *
 * @param lastEvent the number of the run's newest event when this was read
 */
public record Claim(
        String runId,
        String owner,
        long version,
        int attempt,
        long heapBytes,
        long lastEvent,
        boolean cancelRequested) {
    static final String COLUMNS = "id, owner, version, attempt, heap_bytes, last_event, cancel_requested";

    static Claim of(Row row) throws SQLException {
        return new Claim(
                row.text("id"),
                row.text("owner"),
                row.number("version"),
                row.integer("attempt"),
                row.number("heap_bytes"),
                row.number("last_event"),
                row.flag("cancel_requested"));
    }

    public AttemptId id() {
        return new AttemptId(runId, attempt);
    }

    /** Locks the run and returns it as it is now, unless this claim is stale. */
    Optional<Claim> lock(Sql sql) throws SQLException, IOException {
        return sql.first(
                "SELECT " + COLUMNS + " FROM rivumi_runs WHERE id = ? AND version = ? {lock}",
                Claim::of,
                runId,
                version);
    }
}
