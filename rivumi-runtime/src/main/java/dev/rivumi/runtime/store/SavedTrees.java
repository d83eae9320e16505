package dev.rivumi.runtime.store;

import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.runtime.content.BlobNode;
import dev.rivumi.runtime.content.ContentStore;
import dev.rivumi.runtime.content.TreeHolds;
import dev.rivumi.runtime.sql.Sql;
import dev.rivumi.runtime.store.payload.RunPayload;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What hosts that shut down saved of their runs. Each run has at most one such tree, until it ends. */
public record SavedTrees(ContentStore content) {
    private static final String FROM_THE_MOVE = "The patch is the one that was saved when the run last left a host.";

    /**
     * Stores and holds a tree in place of the run's last, unless the claim is stale. May be repeated.
     *
     * @param soFar the patch to show if the run ends before another is collected
     * @throws RequestRefusedException if the store is full
     */
    public void put(Claim claim, Tree saved, RunResult soFar) {
        BlobNode root = BlobNode.of(saved);
        content.store(claim.owner(), List.of(root), sql -> {
            if (claim.lock(sql).isPresent()) {
                release(sql, claim.runId());
                TreeHolds.add(sql, claim.runId(), TreeHolds.SAVED_WORK, claim.owner(), root.address());
                try (OutputStream out = RunPayload.SO_FAR.create(sql, claim.runId())) {
                    soFar.writeJson(out);
                }
                sql.update("UPDATE rivumi_runs SET saved_attempt = attempt WHERE id = ?", claim.runId());
            }
            return true;
        });
    }

    public Optional<Tree> find(Claim claim) {
        return content.findHeld(claim.owner(), claim.runId(), TreeHolds.SAVED_WORK);
    }

    /** Lets go of what an ending run had saved, and returns its outcome with the saved patch if it got no later one. */
    static RunResult settle(Sql sql, String runId, RunResult outcome) throws SQLException, IOException {
        if (!sql.exists("SELECT 1 FROM rivumi_runs WHERE id = ? AND saved_attempt > 0", runId)) {
            return outcome;
        }
        RunResult settled = lacksAPatch(outcome)
                ? withPatchOf(RunResult.fromJson(RunPayload.SO_FAR.open(sql, runId)), outcome)
                : outcome;
        release(sql, runId);
        return settled;
    }

    /** A host that failed may have had no room for a patch. */
    private static boolean lacksAPatch(RunResult outcome) {
        return outcome.status() != RunStatus.COMPLETED
                && outcome.reason().orElseThrow() != RunReason.HOST_FAILED
                && outcome.patch().isEmpty()
                && outcome.agent().isEmpty();
    }

    private static RunResult withPatchOf(RunResult soFar, RunResult outcome) {
        if (soFar.patch().isEmpty()) {
            return outcome;
        }
        return outcome.toBuilder()
                .patch(soFar.patch())
                .changes(soFar.changes())
                .droppedFiles(soFar.droppedFiles())
                .answer(soFar.answer())
                .warnings(Stream.of(outcome.warnings(), soFar.warnings(), List.of(FROM_THE_MOVE))
                        .flatMap(List::stream)
                        .distinct()
                        .toList())
                .build();
    }

    private static void release(Sql sql, String runId) throws SQLException {
        TreeHolds.releaseAttempt(sql, runId, TreeHolds.SAVED_WORK);
        RunPayload.SO_FAR.delete(sql, runId);
    }
}
