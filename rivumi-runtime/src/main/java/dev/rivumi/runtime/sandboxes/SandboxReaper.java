package dev.rivumi.runtime.sandboxes;

import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.SandboxRecord;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.sandbox.SandboxInfo;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Destroys the sandboxes of one store that nobody answers for: a dead host's, and those that this host failed to
 * destroy. It never touches those of another live host, of another store, or of a copy of this one.
 */
public record SandboxReaper(Sandboxes sandboxes, Store store) {
    private static final Duration BACKOFF_STEP = Duration.ofSeconds(1);

    public void reapRecorded(String host) {
        for (SandboxRecord record : store.sandboxes().ownOrOrphaned(sandboxes.backend(), host)) {
            if (!sandboxes.isHeld(record.id())
                    && !sandboxes.copyGuard().mayServeAnotherCopy(record.origin())
                    && store.sandboxes().takeTurn(record.id(), BACKOFF_STEP)) {
                reap(record);
            }
        }
    }

    /** Destroys what a lost run left, and returns whether all of it is confirmed gone. */
    public boolean reapRun(String runId) {
        Set<String> alive = store.hosts().alive();
        boolean gone = true;
        for (SandboxRecord record : store.sandboxes().ofRun(runId)) {
            gone &= !alive.contains(record.host()) && reapIfInReach(record);
        }
        return gone;
    }

    /** Destroys what a run's earlier attempts left, once this one needs no sandbox, and returns whether all is gone. */
    public boolean reapEarlierAttempts(Claim claim) {
        List<SandboxRecord> left = store.sandboxes().ofRun(claim.runId());
        // Asked after the listing, so that a host that wakes late cannot take a later attempt's sandboxes for these.
        return left.isEmpty() || (isHeld(claim) && left.stream().allMatch(this::reapIfInReach));
    }

    /**
     * Destroys what the backend has and the store does not know: a sandbox that appeared after its destruction was
     * confirmed, or one that a host on another machine could not see. The backend is asked first, because a record is
     * made before its sandbox.
     */
    public void reapUnrecorded(String host) {
        sandboxes.copyGuard().locateStore();
        List<SandboxInfo> listed = sandboxes
                .provider()
                .list(Map.of(Sandboxes.STORE_LABEL, store.id()))
                .orElse(List.of());
        if (listed.isEmpty()) {
            return;
        }
        Set<String> recorded = new HashSet<>();
        store.sandboxes().all().forEach(record -> recorded.add(record.id()));
        Set<String> alive = store.hosts().alive();
        for (SandboxInfo sandbox : listed) {
            String owner = sandbox.labels().getOrDefault(Sandboxes.HOST_LABEL, "");
            if (!recorded.contains(sandbox.id())
                    && (owner.equals(host) || !alive.contains(owner))
                    && !sandboxes
                            .copyGuard()
                            .mayServeAnotherCopy(sandbox.labels().get(Sandboxes.ORIGIN_LABEL))) {
                sandboxes.destroy(sandbox.id(), null, sandboxes.destroyDeadline());
            }
        }
    }

    /** Destroys every sandbox of a store that no host uses any more, and returns whether none is left. */
    public boolean reapAll() {
        boolean gone = true;
        for (SandboxRecord record : store.sandboxes().all()) {
            gone &= record.backend().equals(sandboxes.backend()) && reap(record);
        }
        return gone;
    }

    private boolean isHeld(Claim claim) {
        return store.claims().heldBy(sandboxes.host()).stream()
                .anyMatch(held -> held.id().equals(claim.id()));
    }

    private boolean reapIfInReach(SandboxRecord record) {
        return record.backend().equals(sandboxes.backend())
                && !sandboxes.copyGuard().mayServeAnotherCopy(record.origin())
                && reap(record);
    }

    private boolean reap(SandboxRecord record) {
        boolean gone = sandboxes.destroy(record.id(), record.runId(), sandboxes.destroyDeadline());
        if (gone) {
            store.sandboxes().forget(record.id());
        }
        return gone;
    }
}
