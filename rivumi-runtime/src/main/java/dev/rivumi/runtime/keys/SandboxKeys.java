package dev.rivumi.runtime.keys;

import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.runtime.content.BlobNode;
import dev.rivumi.runtime.content.ContentStore;
import dev.rivumi.runtime.content.TreeHolds;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The keys of sandboxes. Each is held by at most one sandbox of a live host, and has at most one saved tree. */
public record SandboxKeys(Database database, ContentStore content) {
    /** A key says this from when it is taken, because a host that dies says nothing. */
    private static final String HOST_DIED = "Its host died, or lost its lease.";

    /** How long a host's wish for a key counts. One that is still waiting renews it. */
    private static final long WISH_MILLIS = 2_000;

    private static final String UNHELD = "(host IS NULL OR host NOT IN (SELECT id FROM rivumi_hosts))";
    private static final String NO_OTHER_WISH = "(wanted_until < {now} OR wanted_by = ?)";

    /** A key that was taken, and why its last sandbox ended without being saved, if it did. */
    public record Taken(KeyHold hold, Optional<String> loss) {}

    /** Takes a key, unless another host holds it or asked first. The holder is then asked to hand it over. */
    public Optional<Taken> take(KeyHold hold) {
        return database.write(sql -> {
            Optional<String> loss = sql.list(
                            "INSERT INTO rivumi_sandbox_keys (id, used_at, wanted_until) VALUES (?, {now}, 0)"
                                    + " ON CONFLICT (id) DO UPDATE SET used_at = {now} RETURNING loss",
                            row -> Optional.ofNullable(row.textOrNull("loss")),
                            hold.id())
                    .get(0);
            int taken = sql.update(
                    "UPDATE rivumi_sandbox_keys SET host = ?, token = ?, loss = ?, wanted_until = 0"
                            + " WHERE id = ? AND (host = ? OR " + UNHELD + ") AND " + NO_OTHER_WISH
                            + " AND EXISTS (SELECT 1 FROM rivumi_hosts h WHERE h.id = ?)",
                    hold.host(),
                    hold.token(),
                    HOST_DIED,
                    hold.id(),
                    hold.host(),
                    hold.host(),
                    hold.host());
            if (taken > 0) {
                return Optional.of(new Taken(hold, loss));
            }
            sql.update(
                    "UPDATE rivumi_sandbox_keys SET wanted_by = ?, wanted_until = {now} + ? WHERE id = ? AND "
                            + NO_OTHER_WISH,
                    hold.host(),
                    WISH_MILLIS,
                    hold.id(),
                    hold.host());
            return Optional.empty();
        });
    }

    public boolean isCurrent(KeyHold hold) {
        return database.read(sql -> has(sql, hold, ""));
    }

    /** Returns the tokens under which a host holds keys, each with whether another host wants that key. */
    public Map<String, Boolean> wishes(String host) {
        Map<String, Boolean> wanted = new HashMap<>();
        database.read(sql -> sql.list(
                        "SELECT token, wanted_until - {now} AS millis FROM rivumi_sandbox_keys WHERE host = ?",
                        row -> Map.entry(row.text("token"), row.number("millis") > 0),
                        host))
                .forEach(key -> wanted.put(key.getKey(), key.getValue()));
        return wanted;
    }

    public Optional<Tree> saved(KeyHold hold) {
        return content.findHeld(hold.owner(), hold.id(), TreeHolds.SAVED_WORK);
    }

    /**
     * Stores a tree in place of the key's last, and returns it as stored, unless the hold is stale.
     *
     * @throws RequestRefusedException if the store is full
     */
    public Optional<Tree> save(KeyHold hold, Tree tree) {
        BlobNode root = BlobNode.of(tree);
        boolean current = content.store(hold.owner(), List.of(root), sql -> {
            if (!has(sql, hold, " {lock}")) {
                return false;
            }
            TreeHolds.discard(sql, hold.id(), TreeHolds.SAVED_WORK);
            TreeHolds.add(sql, hold.id(), TreeHolds.SAVED_WORK, hold.owner(), root.address());
            sql.update("UPDATE rivumi_sandbox_keys SET used_at = {now} WHERE id = ?", hold.id());
            return true;
        });
        return current ? Optional.of(content.read(hold.owner(), root.address())) : Optional.empty();
    }

    /**
     * Frees a key, unless the hold is stale.
     *
     * @param loss why its latest changes are not saved, if they are not
     */
    public void release(KeyHold hold, @Nullable String loss) {
        database.execute(sql -> sql.update(
                "UPDATE rivumi_sandbox_keys SET host = NULL, token = NULL, loss = ?, used_at = {now}"
                        + " WHERE id = ? AND token = ?",
                loss,
                hold.id(),
                hold.token()));
    }

    /** Returns whether there was such a key. Any hold on it is now stale. */
    public boolean delete(String id) {
        return deleteIf(id, "1 = 1");
    }

    /** Stops early if this thread is interrupted. */
    public void deleteUnusedFor(Duration age) {
        String expired = "used_at <= {now} - " + age.toMillis() + " AND " + UNHELD;
        while (!Thread.currentThread().isInterrupted()) {
            Optional<String> next = database.read(sql -> sql.first(
                    "SELECT id FROM rivumi_sandbox_keys WHERE " + expired + " LIMIT 1", row -> row.text("id")));
            if (next.isEmpty()) {
                return;
            }
            deleteIf(next.get(), expired);
        }
    }

    private boolean deleteIf(String id, String condition) {
        return database.write(sql -> {
            // The store's lock comes before a key's, as in a save.
            sql.exists("SELECT 1 FROM rivumi_store {lock}");
            boolean deleted = sql.update("DELETE FROM rivumi_sandbox_keys WHERE id = ? AND " + condition, id) > 0;
            if (deleted) {
                TreeHolds.discard(sql, id, TreeHolds.SAVED_WORK);
            }
            return deleted;
        });
    }

    private static boolean has(Sql sql, KeyHold hold, String lock) throws SQLException, IOException {
        return sql.exists(
                "SELECT 1 FROM rivumi_sandbox_keys WHERE id = ? AND token = ?" + lock, hold.id(), hold.token());
    }
}
