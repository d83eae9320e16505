package dev.rivumi.runtime.content;

import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** The trees that runs need, which no collection takes. A sandbox's key holds its saved files as a run would. */
public final class TreeHolds {
    /** In place of an attempt's number: until the run ends. */
    public static final int WHOLE_RUN = 0;

    /** In place of an attempt's number: a run's kept files, until the run is deleted. */
    public static final int KEPT_FILES = -1;

    /** In place of an attempt's number: what a host that shut down saved, until the run ends or is saved again. */
    public static final int SAVED_WORK = -2;

    private TreeHolds() {}

    /** Holds a stored root, in a transaction that has the store's lock. */
    public static void add(Sql sql, String runId, int attempt, String owner, BlobAddress root) throws SQLException {
        sql.update(
                "INSERT INTO rivumi_holds SELECT ?, ?, id FROM rivumi_blobs WHERE digest = ? AND owner = ? AND level = ?"
                        + " ON CONFLICT DO NOTHING",
                runId,
                attempt,
                root.digest().bytes(),
                owner,
                root.level());
    }

    static Optional<BlobAddress> find(Sql sql, String runId, int attempt) throws SQLException, IOException {
        return sql.first(
                "SELECT level, digest FROM rivumi_holds JOIN rivumi_blobs ON id = blob_id WHERE run_id = ? AND attempt = ?",
                BlobAddress::of,
                runId,
                attempt);
    }

    public static void releaseAttempt(Sql sql, String runId, int attempt) throws SQLException {
        sql.update("DELETE FROM rivumi_holds WHERE run_id = ? AND attempt = ?", runId, attempt);
    }

    /** Releases a tree that nobody will ask for again, for the next collection to take, under the store's lock. */
    public static void discard(Sql sql, String runId, int attempt) throws SQLException {
        sql.update(
                "UPDATE rivumi_blobs SET used_at = 0"
                        + " WHERE id IN (SELECT blob_id FROM rivumi_holds WHERE run_id = ? AND attempt = ?)",
                runId,
                attempt);
        releaseAttempt(sql, runId, attempt);
    }

    /** Releases all that a run needs only until it ends. */
    public static void releaseRun(Sql sql, String runId) throws SQLException {
        sql.update("DELETE FROM rivumi_holds WHERE run_id = ? AND attempt >= ?", runId, WHOLE_RUN);
    }
}
