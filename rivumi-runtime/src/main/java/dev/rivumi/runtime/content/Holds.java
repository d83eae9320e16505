package dev.rivumi.runtime.content;

import dev.rivumi.runtime.sql.Sql;
import java.sql.SQLException;

/** The trees that runs need, which no collection takes. */
public final class Holds {
    /** In place of an attempt's number: until the run ends. */
    public static final int WHOLE_RUN = 0;

    private Holds() {}

    /** Holds a stored root, in a transaction that has the store's lock. */
    public static void add(Sql sql, String runId, int attempt, String owner, Address root) throws SQLException {
        sql.update(
                "INSERT INTO rivumi_holds SELECT ?, ?, id FROM rivumi_blobs WHERE digest = ? AND owner = ? AND level = ?"
                        + " ON CONFLICT DO NOTHING",
                runId,
                attempt,
                root.digest().bytes(),
                owner,
                root.level());
    }

    public static void releaseAttempt(Sql sql, String runId, int attempt) throws SQLException {
        sql.update("DELETE FROM rivumi_holds WHERE run_id = ? AND attempt = ?", runId, attempt);
    }

    public static void releaseRun(Sql sql, String runId) throws SQLException {
        sql.update("DELETE FROM rivumi_holds WHERE run_id = ?", runId);
    }
}
