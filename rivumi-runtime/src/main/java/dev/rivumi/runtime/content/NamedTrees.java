package dev.rivumi.runtime.content;

import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The outputs of set-ups: trees that an owner finds by a name. Each name counts as a reference to its root. */
public record NamedTrees(Database database, long maxBytes) {

    /** Takes the store's lock, and returns the root of a tree, which counts as a use. */
    public Optional<BlobAddress> use(Sql sql, String owner, String name) throws SQLException, IOException {
        BlobRows.lock(sql);
        sql.update("UPDATE rivumi_setup_outputs SET used_at = {now} WHERE owner = ? AND name = ?", owner, name);
        return sql.first(
                "SELECT level, digest FROM rivumi_setup_outputs o JOIN rivumi_blobs ON id = blob_id"
                        + " WHERE o.owner = ? AND name = ?",
                BlobAddress::of,
                owner,
                name);
    }

    /** Names a stored root, in a transaction that has the store's lock. {@link #trim()} must follow. */
    public void put(Sql sql, String owner, String name, BlobAddress root, long bytes) throws SQLException, IOException {
        drop(sql, owner, name);
        new BlobRows(sql, owner).refer(List.of(root));
        sql.update(
                "INSERT INTO rivumi_setup_outputs SELECT owner, ?, id, ?, {now} FROM rivumi_blobs"
                        + " WHERE digest = ? AND owner = ? AND level = ?",
                name,
                bytes,
                root.digest().bytes(),
                owner,
                root.level());
    }

    /** Drops those unused for longest until the rest are within the bound. */
    public void trim() {
        dropAll("(SELECT sum(bytes) FROM rivumi_setup_outputs) > " + maxBytes);
    }

    void dropUnusedFor(Duration age) {
        dropAll("used_at <= {now} - " + age.toMillis());
    }

    /** Returns false if no tree is left whose going could free anything. Without an owner, anybody's may go. */
    boolean dropOldestUnheld(@Nullable String owner) {
        String unheld = "NOT EXISTS (SELECT 1 FROM rivumi_holds h WHERE h.blob_id = o.blob_id)";
        return owner == null ? dropOldest(unheld) : dropOldest(unheld + " AND owner = ?", owner);
    }

    private void dropAll(String condition) {
        boolean more = true;
        while (more && !Thread.currentThread().isInterrupted()) {
            more = dropOldest(condition);
        }
    }

    private boolean dropOldest(String condition, Object... values) {
        String oldest = "SELECT owner, name FROM rivumi_setup_outputs o WHERE " + condition
                + " ORDER BY used_at, blob_id LIMIT 1";
        if (!database.read(sql -> sql.exists(oldest, values))) {
            return false;
        }
        database.execute(sql -> {
            BlobRows.lock(sql);
            for (Map.Entry<String, String> tree :
                    sql.list(oldest, row -> Map.entry(row.text("owner"), row.text("name")), values)) {
                drop(sql, tree.getKey(), tree.getValue());
            }
        });
        return true;
    }

    private static void drop(Sql sql, String owner, String name) throws SQLException, IOException {
        for (long root : sql.list(
                "DELETE FROM rivumi_setup_outputs WHERE owner = ? AND name = ? RETURNING blob_id",
                row -> row.number("blob_id"),
                owner,
                name)) {
            sql.update("UPDATE rivumi_blobs SET refs = refs - 1 WHERE id = ?", root);
        }
    }
}
