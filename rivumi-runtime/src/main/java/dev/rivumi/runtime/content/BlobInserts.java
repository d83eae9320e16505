package dev.rivumi.runtime.content;

import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Adds an owner's blobs within a transaction that holds the store's lock. Each is pinned, and counted exactly. */
record BlobInserts(Sql sql, String owner, ContentLimits limits) {
    private static final String INSERT_PART = "INSERT INTO rivumi_blob_parts VALUES (?, ?, ?)";

    /** A blob with its bytes, read before the transaction so that this never waits for them. */
    record Loaded(BlobNode blob, List<byte[]> parts) {
        static List<Loaded> of(List<WritePlan.Missing> blobs) {
            return blobs.stream()
                    .map(missing -> new Loaded(missing.blob(), VerifiedParts.all(missing.blob())))
                    .toList();
        }
    }

    /** Adds whole blobs, except those that another writer has added meanwhile. */
    void add(List<Loaded> blobs) throws SQLException, IOException {
        Set<BlobAddress> present =
                rows().present(blobs.stream().map(each -> each.blob().address()).toList());
        List<Loaded> added = new ArrayList<>();
        for (Loaded each : blobs) {
            if (present.contains(each.blob().address())) {
                unpinChildren(each.blob());
            } else {
                added.add(each);
            }
        }
        if (added.isEmpty()) {
            return;
        }
        long id = take(
                added.size(),
                added.stream().mapToLong(each -> sizeOf(each.parts())).sum());
        List<List<Object>> heads = new ArrayList<>();
        List<List<Object>> parts = new ArrayList<>();
        for (Loaded each : added) {
            BlobAddress address = each.blob().address();
            heads.add(List.of(id, owner, address.level(), address.digest().bytes(), sizeOf(each.parts())));
            parts.addAll(partRows(id++, 0, each.parts()));
        }
        sql.batch("INSERT INTO rivumi_blobs VALUES (?, ?, ?, ?, ?, 0, " + BlobRows.PINNED + ")", heads);
        sql.batch(INSERT_PART, parts);
        for (Loaded each : added) {
            referToChildren(each.blob());
        }
    }

    /** Starts a blob that takes several transactions, and returns its id. Without a digest, nobody finds it. */
    long begin() throws SQLException, IOException {
        long id = take(1, 0);
        sql.update("INSERT INTO rivumi_blobs VALUES (?, ?, 0, NULL, 0, 0, " + BlobRows.PINNED + ")", id, owner);
        return id;
    }

    void append(long id, long offset, List<byte[]> parts) throws SQLException, IOException {
        long bytes = sizeOf(parts);
        String grow = "UPDATE rivumi_blobs SET size = ?, used_at = " + BlobRows.PINNED + " WHERE id = ? AND size = ?";
        StalePlanException.unlessPresent(sql.update(grow, offset + bytes, id, offset) == 1);
        take(0, bytes);
        sql.batch(INSERT_PART, partRows(id, offset / BlobRows.PART_BYTES, parts));
    }

    /** Gives a blob whose parts are all there its address, unless another writer was first. */
    void finish(long id, BlobNode blob) throws SQLException, IOException {
        BlobAddress address = blob.address();
        if (rows().present(List.of(address)).isEmpty()) {
            sql.update(
                    "UPDATE rivumi_blobs SET level = ?, digest = ? WHERE id = ?",
                    address.level(),
                    address.digest().bytes(),
                    id);
            referToChildren(blob);
        } else {
            unpinChildren(blob);
            abandon(id);
        }
    }

    void abandon(long id) throws SQLException {
        sql.update("UPDATE rivumi_blobs SET used_at = 0 WHERE id = ? AND digest IS NULL", id);
    }

    static long sizeOf(List<byte[]> parts) {
        return parts.stream().mapToLong(part -> part.length).sum();
    }

    BlobRows rows() {
        return new BlobRows(sql, owner);
    }

    private void referToChildren(BlobNode blob) throws SQLException {
        StalePlanException.unlessPresent(rows().refer(childrenOf(blob)));
    }

    /** The other writer has counted the references, perhaps before this one pinned them. */
    private void unpinChildren(BlobNode blob) throws SQLException {
        rows().update("used_at = 0", childrenOf(blob));
    }

    private static List<BlobAddress> childrenOf(BlobNode blob) {
        return blob.children().stream().map(BlobNode::address).toList();
    }

    /** Takes room and ids, and returns the first id. */
    private long take(int blobs, long bytes) throws SQLException, IOException {
        long room = bytes + (long) blobs * BlobRows.OVERHEAD_BYTES;
        Optional<Long> nextId = sql.first(
                "UPDATE rivumi_store SET content_bytes = content_bytes + ?, next_blob = next_blob + ?"
                        + " WHERE content_bytes <= ? RETURNING next_blob",
                row -> row.number("next_blob"),
                room,
                blobs,
                limits.maxBytes() - room);
        StalePlanException.unlessRoom(nextId.isPresent() && rows().countBytes(room) <= limits.maxBytesOf(owner));
        return nextId.orElseThrow() - blobs;
    }

    private static List<List<Object>> partRows(long id, long firstPart, List<byte[]> parts) {
        return IntStream.range(0, parts.size())
                .mapToObj(i -> List.<Object>of(id, firstPart + i, parts.get(i)))
                .toList();
    }
}
