package dev.rivumi.runtime.content;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One owner's blobs, as one connection sees them.
 *
 * <p>A blob's {@code used_at} is when it was last wanted for its own sake. That is 0 once another refers to it, so it
 * goes with its last parent, and lies in the future while it is pinned: on its way in, and not to be collected.
 */
record BlobRows(Sql sql, String owner) {
    static final int PART_BYTES = 256 << 10;

    /** What a blob counts against the store's bound besides its size, for its rows. */
    static final int OVERHEAD_BYTES = 256;

    /** The end of a new pin. A writer that dies keeps its room for this long. */
    static final String PINNED = "{now} + " + Duration.ofMinutes(10).toMillis();

    /** Takes the store's lock until the transaction ends. */
    static void lock(Sql sql) throws SQLException, IOException {
        sql.exists("SELECT 1 FROM rivumi_store {lock}");
    }

    static long usedBytes(Sql sql) throws SQLException, IOException {
        return sql.number("SELECT content_bytes AS n FROM rivumi_store");
    }

    long ownBytes() throws SQLException, IOException {
        return sql.number("SELECT coalesce(sum(bytes), 0) AS n FROM rivumi_content_owners WHERE owner = ?", owner);
    }

    /** Changes the count of the owner's bytes, under the store's lock, and returns the new one. */
    long countBytes(long change) throws SQLException, IOException {
        long bytes = sql.number(
                "INSERT INTO rivumi_content_owners AS o VALUES (?, ?)"
                        + " ON CONFLICT (owner) DO UPDATE SET bytes = o.bytes + excluded.bytes RETURNING bytes AS n",
                owner,
                change);
        if (bytes == 0) {
            sql.update("DELETE FROM rivumi_content_owners WHERE owner = ?", owner);
        }
        return bytes;
    }

    /** Returns those of the blobs that are stored. */
    Set<BlobAddress> present(Collection<BlobAddress> addresses) throws SQLException, IOException {
        Set<BlobAddress> present = new HashSet<>();
        for (String condition : conditions(addresses)) {
            present.addAll(
                    sql.list("SELECT level, digest FROM rivumi_blobs WHERE " + condition, BlobAddress::of, owner));
        }
        return present;
    }

    /** Makes a change to each of the blobs, and returns whether all of them were there. */
    boolean update(String assignments, Collection<BlobAddress> addresses) throws SQLException {
        Set<BlobAddress> distinct = new HashSet<>(addresses);
        int changed = 0;
        for (String condition : conditions(distinct)) {
            changed += sql.update("UPDATE rivumi_blobs SET " + assignments + " WHERE " + condition, owner);
        }
        return changed == distinct.size();
    }

    /** Counts one more reference to each of the blobs, and returns whether all of them were there. */
    boolean refer(Collection<BlobAddress> addresses) throws SQLException {
        return update("refs = refs + 1, used_at = 0", addresses);
    }

    /** Reads blobs whole, leaving out those that are not stored. */
    Map<Digest, byte[]> read(int level, Collection<Digest> digests) throws SQLException, IOException {
        @SuppressWarnings("ArrayRecordComponent") // never compared
        record Part(Digest digest, long size, int number, byte[] bytes) {}
        Map<Digest, byte[]> blobs = new HashMap<>();
        for (Part part : sql.list(
                "SELECT level, digest, size, part, bytes FROM rivumi_blobs JOIN rivumi_blob_parts ON blob_id = id"
                        + " WHERE " + condition(level, digests),
                row -> new Part(
                        BlobAddress.of(row).digest(), row.number("size"), row.integer("part"), row.bytes("bytes")),
                owner)) {
            if (part.bytes().length == part.size()) {
                blobs.put(part.digest(), part.bytes());
            } else {
                byte[] whole = blobs.computeIfAbsent(part.digest(), digest -> new byte[Math.toIntExact(part.size())]);
                System.arraycopy(part.bytes(), 0, whole, part.number() * PART_BYTES, part.bytes().length);
            }
        }
        return blobs;
    }

    Optional<byte[]> readPart(Digest file, int part) throws SQLException, IOException {
        return sql.first(
                "SELECT bytes FROM rivumi_blobs JOIN rivumi_blob_parts ON blob_id = id"
                        + " WHERE digest = ? AND owner = ? AND level = ? AND part = ?",
                row -> row.bytes("bytes"),
                file.bytes(),
                owner,
                BlobAddress.FILE,
                part);
    }

    /**
     * Returns a condition whose one parameter is the owner. The digests are spelt out so that PostgreSQL plans each
     * statement anew: it would keep to a plan made for an empty table while a first submission fills it.
     */
    String condition(int level, Collection<Digest> digests) {
        return digests.stream()
                .map(digest -> sql.literal(digest.bytes()))
                .collect(Collectors.joining(",", "owner = ? AND level = " + level + " AND digest IN (", ")"));
    }

    private List<String> conditions(Collection<BlobAddress> addresses) {
        List<String> conditions = new ArrayList<>();
        addresses.stream()
                .collect(Collectors.groupingBy(
                        BlobAddress::level, Collectors.mapping(BlobAddress::digest, Collectors.toList())))
                .forEach((level, digests) ->
                        Batches.ofSize(Batches.ROWS, digests).forEach(some -> conditions.add(condition(level, some))));
        return conditions;
    }
}
