package dev.rivumi.runtime.content;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Page;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.sql.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads stored trees. Their files stay in the store until they are opened. Thread-safe. */
final class StoredTreeReader {
    private static final int BLOBS_PER_QUERY = 64;
    private static final int CACHED_ENTRIES = 250_000;
    private static final int ENTRIES_PER_CACHED_TREE = 100;
    private static final int CACHED_FILE_BYTES = 8 << 20;

    private final Database database;
    private final BlobCache<Tree> trees = new BlobCache<>(CACHED_ENTRIES);
    private final BlobCache<byte[]> files = new BlobCache<>(CACHED_FILE_BYTES);

    StoredTreeReader(Database database) {
        this.database = database;
    }

    Tree read(String owner, BlobAddress root) {
        return trees.find(owner, root).orElseGet(() -> {
            List<Entry> entries = new ArrayList<>();
            // An empty tree's root has no bytes to be found by.
            if (!root.digest().equals(Content.EMPTY.digest())) {
                collect(owner, root.level(), List.of(root.digest()), entries);
            }
            Tree tree = Tree.of(entries);
            trees.put(owner, root, tree, (long) entries.size() + ENTRIES_PER_CACHED_TREE);
            return tree;
        });
    }

    ReadAhead readAhead(String owner) {
        return new ReadAhead(new StoredFileSource(database, owner), files);
    }

    private void collect(String owner, int level, List<Digest> digests, List<Entry> entries) {
        for (List<Digest> some : Batches.ofSize(BLOBS_PER_QUERY, digests)) {
            Map<Digest, byte[]> blobs = database.read(sql -> new BlobRows(sql, owner).read(level, some));
            for (Digest digest : some) {
                byte[] blob = Optional.ofNullable(blobs.get(digest)).orElseThrow(() -> StoredContent.missing(digest));
                if (level == BlobAddress.PAGE) {
                    entries.addAll(Page.decode(blob, readAhead(owner)::content));
                } else {
                    collect(owner, level - 1, BlobNode.childrenIn(level, blob), entries);
                }
            }
        }
    }
}
