package dev.rivumi.runtime.host;

import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.lifecycle.steps.AttemptEnding;
import dev.rivumi.runtime.lifecycle.steps.EventRecorder;
import dev.rivumi.runtime.sandboxes.SandboxReaper;
import dev.rivumi.runtime.store.AttemptId;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.Store;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends the runs of dead hosts and destroys what is left over. Every host does this; the store picks one winner. */
record LostRunRecovery(
        Store store, EventRecorder recorder, RunningAttempts attempts, SandboxReaper reaper, HostLease lease) {
    private static final Logger LOG = LoggerFactory.getLogger(LostRunRecovery.class);

    void recover() {
        store.hosts().expire(lease.judgedUpTo());
        Set<AttemptId> own = attempts.ids();
        List<Claim> lost = store.claims().lost().stream()
                .filter(claim -> !own.contains(claim.id()))
                .toList();
        // Every token goes first, since destroying may be slow.
        lost.forEach(store.capabilities()::revoke);
        for (Claim claim : lost) {
            giveUp(recorder, claim, reaper.reapRun(claim.runId()));
        }
        reaper.reapRecorded(lease.host());
    }

    static void giveUp(EventRecorder recorder, Claim claim, boolean destroyed) {
        RunResult outcome = RunResult.builder(claim.runId())
                .reason(RunReason.HOST_LOST)
                .message("The host that was running it died or lost its lease. Submit the request again.")
                .cleanup(new Cleanup(true, destroyed))
                .build();
        if (recorder.finish(claim, AttemptEnding.with(outcome), List.of())) {
            LOG.warn("Run {} lost its host in attempt {}.", claim.runId(), claim.attempt());
        }
    }
}
