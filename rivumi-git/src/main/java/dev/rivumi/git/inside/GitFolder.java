package dev.rivumi.git.inside;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.pack.FileBatch;
import java.util.Map;

/**
 * A finished {@code .git}, with what a later one may reuse.
 *
 * @param lineEndRules a digest of the rules that the blobs were made under
 * @param blobs by their batch's key
 */
record GitFolder(Tree entries, Digest lineEndRules, Map<Digest, FileBatch.Blobs> blobs) {
    static Entry textFile(String name, String text) {
        return Entry.text(".git/" + name, text);
    }
}
