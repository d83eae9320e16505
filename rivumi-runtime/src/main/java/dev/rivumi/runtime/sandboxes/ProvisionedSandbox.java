package dev.rivumi.runtime.sandboxes;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.runtime.store.SandboxRecord;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One sandbox of the backend, from before it exists until it is gone. The reaper leaves it alone. Thread-safe. */
final class ProvisionedSandbox {
    private final Sandboxes sandboxes;
    private final SandboxSpec spec;
    private volatile SandboxRecord record;
    private volatile @Nullable Sandbox sandbox;
    private @Nullable CompletableFuture<Boolean> creation;
    private boolean doomed;

    ProvisionedSandbox(Sandboxes sandboxes, SandboxRecord record, SandboxSpec spec) {
        this.sandboxes = sandboxes;
        this.record = record;
        this.spec = spec;
    }

    String host() {
        return record.host();
    }

    /** Records what it is for, and creates it unless it exists. May be repeated if it was the store that failed. */
    Sandbox open(SandboxRole role, @Nullable String runId) {
        SandboxRecord was = record;
        record = new SandboxRecord(
                was.id(), role.id(), runId, was.environment(), was.backend(), was.host(), was.origin());
        sandboxes.record(record);
        Sandbox opened = sandbox;
        if (opened == null) {
            CompletableFuture<Boolean> started = beginCreation();
            try {
                opened = sandboxes.create(spec);
                sandbox = opened;
            } finally {
                started.complete(true);
            }
        }
        return opened;
    }

    /**
     * Destroys it within the backend's deadline, or else passes it to the reaper. "Not found" proves nothing while the
     * backend is still creating it, so that is waited for first.
     *
     * @return whether it is confirmed gone
     */
    boolean destroy() {
        CompletableFuture<Boolean> started = doom();
        Deadline deadline = sandboxes.destroyDeadline();
        boolean gone =
                started == null || (deadline.await(started) && sandboxes.destroy(spec.id(), record.runId(), deadline));
        if (gone) {
            sandboxes.forget(spec.id());
        }
        if (started == null) {
            sandboxes.letGo(spec.id());
        } else {
            CompletableFuture<Void> unused = started.thenRun(() -> sandboxes.letGo(spec.id()));
        }
        return gone;
    }

    static SandboxException givenUp() {
        return new SandboxException(SandboxException.Kind.GONE, "The sandbox was given up before it was created.");
    }

    private synchronized CompletableFuture<Boolean> beginCreation() {
        if (doomed) {
            throw givenUp();
        }
        creation = new CompletableFuture<>();
        return creation;
    }

    private synchronized @Nullable CompletableFuture<Boolean> doom() {
        doomed = true;
        return creation;
    }
}
