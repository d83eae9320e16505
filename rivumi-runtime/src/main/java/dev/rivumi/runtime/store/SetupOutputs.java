package dev.rivumi.runtime.store;

import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.content.BlobAddress;
import dev.rivumi.runtime.content.BlobNode;
import dev.rivumi.runtime.content.ContentStore;
import dev.rivumi.runtime.content.TreeHolds;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * What set-ups made, for any host to reuse for the same owner. A tree that an attempt finds or keeps stays readable until
 * that attempt ends, even if it leaves the cache meanwhile.
 */
public record SetupOutputs(Database database, ContentStore content) {
    private interface Holder {
        /** Returns false if it has no right to the tree any more. */
        boolean hold(Sql sql, BlobAddress root) throws SQLException, IOException;
    }

    /** Returns the bound on the {@linkplain Tree#totalBytes() bytes} of all outputs together. */
    public long maxBytes() {
        return content.named().maxBytes();
    }

    /** A stale claim finds nothing. */
    public Optional<Tree> find(Claim claim, String key) {
        return find(claim.owner(), key, (sql, root) -> hold(sql, claim, root));
    }

    /** Finds an output for a caller that copies it at once. As the one last used, it is the last to make room. */
    public Optional<Tree> find(String owner, String key) {
        return find(owner, key, (sql, root) -> true);
    }

    /**
     * Keeps an output, in place of any with the same key, unless the claim is stale or it alone passes the bound.
     *
     * @throws RequestRefusedException if the store is full
     */
    public void keep(Claim claim, String key, Tree output) {
        keep(claim.owner(), key, output, (sql, root) -> hold(sql, claim, root));
    }

    /** Keeps an output that no run made. */
    public void keep(String owner, String key, Tree output) {
        keep(owner, key, output, (sql, root) -> true);
    }

    private Optional<Tree> find(String owner, String key, Holder holder) {
        Optional<BlobAddress> root = database.write(sql -> {
            Optional<BlobAddress> found = content.named().use(sql, owner, key);
            return found.isPresent() && holder.hold(sql, found.get()) ? found : Optional.<BlobAddress>empty();
        });
        return root.map(address -> content.read(owner, address));
    }

    private void keep(String owner, String key, Tree output, Holder holder) {
        BlobNode root = BlobNode.of(output);
        long bytes = output.totalBytes();
        content.store(owner, List.of(root), sql -> {
            if (holder.hold(sql, root.address()) && bytes <= maxBytes()) {
                content.named().put(sql, owner, key, root.address(), bytes);
            }
            return true;
        });
        content.named().trim();
    }

    /** The run's lock keeps its attempt from ending in between, which would leave the hold for ever. */
    private static boolean hold(Sql sql, Claim claim, BlobAddress root) throws SQLException, IOException {
        boolean current = claim.lock(sql).isPresent();
        if (current) {
            TreeHolds.add(sql, claim.runId(), claim.attempt(), claim.owner(), root);
        }
        return current;
    }
}
