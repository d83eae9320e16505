package dev.rivumi.runtime.store;

import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Row;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** The sandboxes that may exist. */
public record SandboxRecords(Database database) {
    private static final int MAX_BACKOFF_STEPS = 30;

    /** Records a sandbox or, if it is recorded, gives it its new role and run. */
    public void put(SandboxRecord sandbox) {
        database.execute(sql -> sql.update(
                "INSERT INTO rivumi_sandboxes VALUES (?, ?, ?, ?, ?, ?, {now}, 0, 0, ?)"
                        + " ON CONFLICT (id) DO UPDATE SET role = excluded.role, run_id = excluded.run_id",
                sandbox.id(),
                sandbox.role(),
                sandbox.runId(),
                sandbox.environment(),
                sandbox.backend(),
                sandbox.host(),
                sandbox.origin()));
    }

    public void forget(String id) {
        database.execute(sql -> sql.update("DELETE FROM rivumi_sandboxes WHERE id = ?", id));
    }

    public List<SandboxRecord> all() {
        return select("");
    }

    public List<SandboxRecord> ofRun(String runId) {
        return select("WHERE run_id = ?", runId);
    }

    /** Returns the sandboxes of one backend that are this host's or a dead host's, and are not waiting for a retry. */
    public List<SandboxRecord> ownOrOrphaned(String backend, String host) {
        return select(
                "WHERE backend = ? AND reap_after <= {now} AND (host = ? OR host NOT IN (SELECT id FROM rivumi_hosts))",
                backend,
                host);
    }

    /** Takes the next turn at destroying a sandbox, so that hosts do not all try at once. Each wait is a step longer. */
    public boolean takeTurn(String id, Duration step) {
        return database.write(sql -> sql.update(
                        "UPDATE rivumi_sandboxes SET origin = NULL, reap_after = {now} + ? * (reap_attempts + 1),"
                                + " reap_attempts = reap_attempts + CASE WHEN reap_attempts < ? THEN 1 ELSE 0 END"
                                + " WHERE id = ? AND reap_after <= {now}",
                        step.toMillis(),
                        MAX_BACKOFF_STEPS,
                        id)
                > 0);
    }

    private List<SandboxRecord> select(String condition, Object... values) {
        return database.read(
                sql -> sql.list("SELECT * FROM rivumi_sandboxes " + condition, SandboxRecords::toRecord, values));
    }

    private static SandboxRecord toRecord(Row row) throws SQLException {
        return new SandboxRecord(
                row.text("id"),
                row.text("role"),
                row.textOrNull("run_id"),
                row.text("environment"),
                row.text("backend"),
                row.text("host"),
                row.textOrNull("origin"));
    }
}
