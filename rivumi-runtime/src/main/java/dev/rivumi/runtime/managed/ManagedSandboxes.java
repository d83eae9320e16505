package dev.rivumi.runtime.managed;

import dev.rivumi.runtime.ManagedSandbox;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.runtime.sandboxes.PreparedEnvironment;
import dev.rivumi.runtime.sandboxes.Sandboxes;
import dev.rivumi.runtime.services.SandboxWithServices;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.runtime.threads.Threads;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The sandboxes that an application opened for itself, outside any run. Thread-safe. */
public final class ManagedSandboxes implements AutoCloseable {
    private final Sandboxes sandboxes;
    private final Threads threads;
    private final SandboxLauncher launcher;
    private final HostKeyHolds keyHolds;
    private final KeyedSandboxes keyed;
    private final Set<UnkeyedSandbox> unkeyed = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    public ManagedSandboxes(Sandboxes sandboxes, Store store, Threads threads, Duration lease, long maxSavedBytes) {
        this.sandboxes = sandboxes;
        this.threads = threads;
        launcher = new SandboxLauncher(sandboxes, store.setupOutputs());
        keyHolds = new HostKeyHolds(store.sandboxKeys(), sandboxes::host, lease);
        keyed = new KeyedSandboxes(launcher, keyHolds, sandboxes::newIdleTimer, threads, maxSavedBytes);
    }

    public ManagedSandbox open(PreparedEnvironment prepared, SandboxOptions options) {
        if (SandboxLauncher.needsProject(prepared) && !options.isSetupOptional()) {
            throw new SandboxException(
                    SandboxException.Kind.UNSUPPORTED,
                    "The set-up of the environment '" + options.environment()
                            + "' reads a project's files, as every preset does, and a sandbox outside a run has no project."
                            + " Leave it out with SandboxOptions.withOptionalSetup, or use SandboxOptions.withEnvironment to"
                            + " name an environment with a set-up without inputs. In Spring, declare the options as a bean.");
        }
        if (options.key().isPresent()) {
            return keyed.open(prepared, options);
        }
        return launcher.withSetup(prepared, options, (held, sandbox) -> {
            Sandbox served = SandboxWithServices.of(sandbox, prepared.environment());
            UnkeyedSandbox opened =
                    new UnkeyedSandbox(held, served, sandboxes.newIdleTimer(), options.maxIdle(), threads);
            unkeyed.add(opened);
            if (closed) {
                unkeyed.remove(opened);
                throw closedMeanwhile();
            }
            return opened;
        });
    }

    public boolean delete(SandboxOptions options) {
        return keyed.delete(options);
    }

    /** Starts ending those that are idle for too long, or were opened under a lease other than this. Never waits. */
    public void expire(Optional<String> leaseHolder) {
        unkeyed.removeIf(sandbox -> sandbox.gone().isDone());
        unkeyed.forEach(sandbox -> sandbox.expire(leaseHolder));
        keyed.expire(leaseHolder);
    }

    /** Learns from the store which keys other hosts want, have taken or have deleted. */
    public void watchKeys() {
        keyed.watch();
        keyHolds.releaseAgain();
    }

    @Override
    public void close() {
        closed = true;
        List<UnkeyedSandbox> all = List.copyOf(unkeyed);
        all.forEach(sandbox -> sandbox.end(UnkeyedSandbox.CLOSED));
        keyed.close();
        all.forEach(sandbox -> sandbox.gone().join());
    }

    static SandboxException closedMeanwhile() {
        return new SandboxException(SandboxException.Kind.GONE, "Rivumi was closed meanwhile.");
    }
}
