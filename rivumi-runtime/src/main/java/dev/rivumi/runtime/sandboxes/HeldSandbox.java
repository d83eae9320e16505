package dev.rivumi.runtime.sandboxes;

import dev.rivumi.runtime.store.SandboxRecord;
import dev.rivumi.runtime.threads.Deadline;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A sandbox that someone on this host answers for, from before it exists. The reaper leaves it alone. Thread-safe. */
public final class HeldSandbox {
    private final Sandboxes sandboxes;
    private final SandboxRecord record;
    private final SandboxSpec spec;
    private final Uplink uplink;
    private @Nullable CompletableFuture<Boolean> creation;
    private boolean doomed;

    HeldSandbox(Sandboxes sandboxes, SandboxRecord record, SandboxSpec spec, Uplink uplink) {
        this.sandboxes = sandboxes;
        this.record = record;
        this.spec = spec;
        this.uplink = uplink;
    }

    public Uplink uplink() {
        return uplink;
    }

    String host() {
        return record.host();
    }

    /** Records the sandbox, creates it and gives it its egress. May be repeated if it was the store that failed. */
    public Sandbox create() {
        sandboxes.record(record);
        CompletableFuture<Boolean> started = beginCreation();
        Sandbox sandbox;
        try {
            sandbox = sandboxes.create(spec);
        } finally {
            started.complete(true);
        }
        return new SandboxView(sandbox, uplink.equip(sandbox));
    }

    /**
     * Destroys it within the backend's deadline, or else passes it to the reaper. "Not found" proves nothing while the
     * backend is still creating it, so that is waited for first.
     *
     * @return whether it is confirmed gone
     */
    public boolean destroy() {
        CompletableFuture<Boolean> started = doom();
        uplink.close();
        Deadline deadline = sandboxes.destroyDeadline();
        boolean gone = started == null
                || (deadline.await(started) && sandboxes.destroy(record.id(), record.runId(), deadline));
        if (gone) {
            sandboxes.forget(record.id());
        }
        if (started == null) {
            sandboxes.letGo(record.id());
        } else {
            CompletableFuture<Void> unused = started.thenRun(() -> sandboxes.letGo(record.id()));
        }
        return gone;
    }

    private synchronized CompletableFuture<Boolean> beginCreation() {
        if (doomed) {
            throw new SandboxException(SandboxException.Kind.GONE, "The sandbox was given up before it was created.");
        }
        creation = new CompletableFuture<>();
        return creation;
    }

    private synchronized @Nullable CompletableFuture<Boolean> doom() {
        doomed = true;
        return creation;
    }
}
