package dev.rivumi.git.inside;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Tree;
import java.util.Map;

/**
 * A finished {@code .git}, with what a later one may reuse.
 *
 * @param blobs by their batch's key
 */
record GitFolder(Tree entries, Map<Digest, Batch.Blobs> blobs) {}
