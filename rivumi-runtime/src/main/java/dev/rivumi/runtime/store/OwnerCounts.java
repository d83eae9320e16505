package dev.rivumi.runtime.store;

import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.sql.SQLException;

/**
 * How many runs each owner has queued and running. Every transition updates this, last of all its rows, so that
 * neither admitting nor claiming a run has to count any. So it is with the bytes of their requests, without the files.
 */
final class OwnerCounts {
    private OwnerCounts() {}

    static long queued(Sql sql) throws SQLException, IOException {
        return sql.number("SELECT coalesce(sum(queued), 0) AS n FROM rivumi_owners WHERE queued > 0");
    }

    static void holdRequest(Sql sql, String owner, long bytes) throws SQLException {
        sql.update("UPDATE rivumi_owners SET request_bytes = request_bytes + ? WHERE owner = ?", bytes, owner);
    }

    static void releaseRequest(Sql sql, String owner, String runId) throws SQLException {
        sql.update(
                "UPDATE rivumi_owners SET request_bytes = request_bytes"
                        + " - (SELECT r.request_bytes FROM rivumi_runs r WHERE id = ?) WHERE owner = ?",
                runId,
                owner);
    }

    static void count(Sql sql, String owner, int queued, int running) throws SQLException {
        sql.update(
                "INSERT INTO rivumi_owners AS o (owner, queued, running, served_at) VALUES (?, ?, ?, 0)"
                        + " ON CONFLICT (owner) DO UPDATE"
                        + " SET queued = o.queued + excluded.queued, running = o.running + excluded.running",
                owner,
                queued,
                running);
    }
}
