package dev.rivumi.runtime.store;

import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.runtime.content.BlobNode;
import dev.rivumi.runtime.content.ContentStore;
import dev.rivumi.runtime.content.TreeHolds;
import java.util.List;
import java.util.Optional;

/** The files that runs brought back from their checks, which any host can read until the run is deleted. */
public record KeptTrees(ContentStore content) {

    /**
     * Stores and holds an attempt's files, unless the claim is stale. May be repeated.
     *
     * @throws RequestRefusedException if the store is full
     */
    public Tree put(Claim claim, Tree files) {
        BlobNode root = BlobNode.of(files);
        return content.store(claim.owner(), List.of(root), sql -> {
            if (claim.lock(sql).isPresent()) {
                TreeHolds.add(sql, claim.runId(), TreeHolds.KEPT_FILES, claim.owner(), root.address());
            }
            return files;
        });
    }

    /** Returns nothing if the run kept no files or has been deleted. */
    public Optional<Tree> find(String runId, String owner) {
        return content.findHeld(owner, runId, TreeHolds.KEPT_FILES);
    }
}
