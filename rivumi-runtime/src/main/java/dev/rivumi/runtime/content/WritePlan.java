package dev.rivumi.runtime.content;

import dev.rivumi.runtime.sql.Database;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * What the store lacks of some blobs. It looks below a blob only if that is missing, so its cost follows the change.
 *
 * @param missing children before their parents
 * @param present the stored blobs that the roots and the missing ones rely on
 */
record WritePlan(List<Missing> missing, List<BlobAddress> present) {
    record Missing(BlobNode blob, long size) {
        long cost() {
            return Batches.cost(blob.address().level(), size);
        }
    }

    static WritePlan of(Database database, String owner, Collection<BlobNode> roots) {
        List<List<Missing>> levels = new ArrayList<>();
        List<BlobAddress> present = new ArrayList<>();
        NavigableMap<Integer, Map<BlobAddress, BlobNode>> wanted = new TreeMap<>();
        roots.forEach(root -> want(wanted, root));
        while (!wanted.isEmpty()) {
            List<Missing> missing = new ArrayList<>();
            List<BlobNode> level = List.copyOf(wanted.pollLastEntry().getValue().values());
            for (List<BlobNode> some : Batches.ofSize(Batches.ROWS, level)) {
                List<BlobAddress> addresses =
                        some.stream().map(BlobNode::address).toList();
                Set<BlobAddress> stored = database.read(sql -> new BlobRows(sql, owner).present(addresses));
                for (BlobNode blob : some) {
                    if (stored.contains(blob.address())) {
                        present.add(blob.address());
                    } else {
                        missing.add(new Missing(blob, blob.content().size()));
                        blob.children().forEach(child -> want(wanted, child));
                    }
                }
            }
            levels.add(0, missing);
        }
        return new WritePlan(levels.stream().flatMap(List::stream).toList(), present);
    }

    boolean fitsOneTransaction() {
        return missing.stream().mapToLong(Missing::cost).sum() <= Batches.BYTES && present.size() <= 8 * Batches.ROWS;
    }

    /** Returns the room that some of the missing blobs take. */
    static long bytesOf(List<Missing> blobs) {
        return blobs.stream()
                .mapToLong(blob -> blob.size() + BlobRows.OVERHEAD_BYTES)
                .sum();
    }

    private static void want(Map<Integer, Map<BlobAddress, BlobNode>> wanted, BlobNode blob) {
        wanted.computeIfAbsent(blob.address().level(), level -> new LinkedHashMap<>())
                .putIfAbsent(blob.address(), blob);
    }
}
