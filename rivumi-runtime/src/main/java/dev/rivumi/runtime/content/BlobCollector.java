package dev.rivumi.runtime.content;

import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Row;
import dev.rivumi.runtime.sql.Sql;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Deletes blobs that nothing refers to, holds or has pinned, those unused for longest first. Any host may, at any time. */
record BlobCollector(Database database, ContentLimits limits, NamedTrees named) {
    private static final String UNNEEDED = "SELECT id, owner, level, size, used_at FROM rivumi_blobs b WHERE refs = 0"
            + " AND used_at <= {now} - ? AND NOT EXISTS (SELECT 1 FROM rivumi_holds WHERE blob_id = b.id)";

    /** SQLite keeps no queue of other processes' writers, so they need a gap in which to find it unlocked. */
    private static final Duration GAP = Duration.ofMillis(5);

    private record Unneeded(long id, String owner, int level, long size, long usedAt) {
        static Unneeded of(Row row) throws SQLException {
            return new Unneeded(
                    row.number("id"),
                    row.text("owner"),
                    row.integer("level"),
                    row.number("size"),
                    row.number("used_at"));
        }
    }

    /** Stops early if this thread is interrupted. */
    void deleteUnusedFor(Duration age) {
        while (!Thread.currentThread().isInterrupted()) {
            List<Unneeded> oldest = oldest(age, null);
            if (oldest.isEmpty()) {
                return;
            }
            delete(oldest, age);
            LockSupport.parkNanos(GAP.toNanos());
        }
    }

    /** Deletes unneeded blobs, and then the outputs of set-ups, until there is room; or refuses. */
    void makeRoom(String owner, long bytes) {
        if (limits.maxBytesOf(owner) < limits.maxBytes()) {
            makeRoom(owner, bytes, limits.maxBytesOf(owner), sql -> new BlobRows(sql, owner).ownBytes());
        }
        makeRoom(null, bytes, limits.maxBytes(), BlobRows::usedBytes);
    }

    /** Makes room in an owner's share or, without an owner, in the whole store. */
    private void makeRoom(@Nullable String owner, long bytes, long maxBytes, Database.Work<Long> used) {
        if (bytes > maxBytes) {
            throw new RequestRefusedException(
                    RequestProblem.QUEUE_FULL,
                    "The files need " + bytes + " bytes, and " + (owner == null ? "the whole store" : "one owner")
                            + " may hold " + maxBytes
                            + ". Leave some out, or have the operator raise maxContentBytes.");
        }
        for (boolean more = true; bytes > 0 && database.read(used) > maxBytes - bytes; ) {
            if (!more) {
                throw new RequestRefusedException(
                        RequestProblem.QUEUE_FULL,
                        (owner == null ? "The store" : "This owner's share of the store")
                                + " is full: unfinished runs, uploads and saved sandboxes leave no room for " + bytes
                                + " more of its "
                                + maxBytes + " bytes. Try again later, or have the operator raise maxContentBytes.");
            }
            more = deleteOldest(owner) || named.dropOldestUnheld(owner);
        }
    }

    /** Takes one moment's blobs at a time, so that what a root frees goes before the next root does. */
    private boolean deleteOldest(@Nullable String owner) {
        List<Unneeded> oldest = oldest(Duration.ZERO, owner);
        if (oldest.isEmpty()) {
            return false;
        }
        long moment = oldest.get(0).usedAt();
        delete(oldest.stream().filter(blob -> blob.usedAt() == moment).toList(), Duration.ZERO);
        return true;
    }

    /** Returns one transaction's worth. */
    private List<Unneeded> oldest(Duration age, @Nullable String owner) {
        String order = " ORDER BY used_at LIMIT " + Batches.ROWS;
        List<Unneeded> found = database.read(sql -> owner == null
                ? sql.list(UNNEEDED + order, Unneeded::of, age.toMillis())
                : sql.list(UNNEEDED + " AND owner = ?" + order, Unneeded::of, age.toMillis(), owner));
        return found.isEmpty()
                ? found
                : Batches.ofCost(blob -> Batches.cost(blob.level(), blob.size()), found)
                        .get(0);
    }

    private void delete(List<Unneeded> candidates, Duration age) {
        database.execute(sql -> {
            BlobRows.lock(sql);
            List<Unneeded> whole = new ArrayList<>();
            Map<String, Long> freed = new HashMap<>();
            for (Unneeded blob : sql.list(UNNEEDED + " AND id" + in(candidates), Unneeded::of, age.toMillis())) {
                releaseChildren(sql, blob);
                if (blob.size() > Batches.BYTES) {
                    freed.merge(blob.owner(), cutTail(sql, blob), Long::sum);
                } else {
                    freed.merge(blob.owner(), blob.size() + BlobRows.OVERHEAD_BYTES, Long::sum);
                    whole.add(blob);
                }
            }
            if (!whole.isEmpty()) {
                sql.update("DELETE FROM rivumi_blob_parts WHERE blob_id" + in(whole));
                sql.update("DELETE FROM rivumi_blobs WHERE id" + in(whole));
            }
            for (Map.Entry<String, Long> ofOwner : freed.entrySet()) {
                sql.update("UPDATE rivumi_store SET content_bytes = content_bytes - ?", ofOwner.getValue());
                new BlobRows(sql, ofOwner.getKey()).countBytes(-ofOwner.getValue());
            }
        });
    }

    /** Takes a large blob's address and its last parts, leaves the rest for later, and returns the bytes freed. */
    private static long cutTail(Sql sql, Unneeded blob) throws SQLException {
        long left = (blob.size() - 1) / Batches.BYTES * Batches.BYTES;
        sql.update(
                "DELETE FROM rivumi_blob_parts WHERE blob_id = ? AND part >= ?", blob.id(), left / BlobRows.PART_BYTES);
        sql.update(
                "UPDATE rivumi_blobs SET level = 0, digest = NULL, size = ?, used_at = 0 WHERE id = ?",
                left,
                blob.id());
        return blob.size() - left;
    }

    private static void releaseChildren(Sql sql, Unneeded blob) throws SQLException, IOException {
        if (blob.level() == BlobAddress.FILE) {
            return;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        sql.list(
                        "SELECT bytes FROM rivumi_blob_parts WHERE blob_id = ? ORDER BY part",
                        row -> row.bytes("bytes"),
                        blob.id())
                .forEach(bytes::writeBytes);
        List<BlobAddress> children = BlobNode.childrenIn(blob.level(), bytes.toByteArray()).stream()
                .map(digest -> new BlobAddress(blob.level() - 1, digest))
                .toList();
        new BlobRows(sql, blob.owner()).update("refs = refs - 1", children);
    }

    private static String in(List<Unneeded> blobs) {
        return blobs.stream().map(blob -> Long.toString(blob.id())).collect(Collectors.joining(",", " IN (", ")"));
    }
}
