package dev.rivumi.runtime.sandboxes;

import dev.rivumi.runtime.ManagedSandbox;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.runtime.threads.Threads;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The sandboxes that an application opened for itself, outside any run. Thread-safe. */
public final class ManagedSandboxes implements AutoCloseable {
    private static final String CLOSED = "The sandbox was closed. Open another.";

    private final Sandboxes sandboxes;
    private final Threads threads;
    private final Set<Managed> open = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    public ManagedSandboxes(Sandboxes sandboxes, Threads threads) {
        this.sandboxes = sandboxes;
        this.threads = threads;
    }

    public boolean delete(SandboxOptions options) {
        throw new UnsupportedOperationException("Sandboxes cannot have keys yet.");
    }

    public ManagedSandbox open(Blueprint blueprint, SandboxOptions options) {
        if (options.key().isPresent()) {
            throw new UnsupportedOperationException("Sandboxes cannot have keys yet.");
        }
        HeldSandbox held = sandboxes.hold(
                Role.MANAGED, blueprint, null, blueprint.environment().sandbox().lifetime(), List.of());
        try {
            Managed managed = new Managed(held, held.create(), options.maxIdle());
            open.add(managed);
            if (closed) {
                open.remove(managed);
                throw new SandboxException(SandboxException.Kind.GONE, "Rivumi was closed meanwhile.");
            }
            return managed;
        } catch (RuntimeException | Error e) {
            held.destroy();
            throw e;
        }
    }

    /** Starts closing those that are idle for too long, or were opened under a lease other than this. Never waits. */
    public void expire(Optional<String> leaseHolder) {
        for (Managed managed : open) {
            if (leaseHolder.filter(managed.held::belongsTo).isEmpty()) {
                managed.end("The sandbox was closed because its host lost its lease. Open another.");
            } else {
                managed.endIfIdle();
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        List<Managed> all = List.copyOf(open);
        all.forEach(managed -> managed.end(CLOSED));
        all.forEach(managed -> managed.gone.join());
    }

    private final class Managed extends SandboxView implements ManagedSandbox {
        private final HeldSandbox held;
        private final Duration maxIdle;
        private final CompletableFuture<Boolean> gone = new CompletableFuture<>();

        Managed(HeldSandbox held, Sandbox sandbox, Duration maxIdle) {
            super(sandbox, Map.of(), new Use(sandboxes::nanoTime));
            this.held = held;
            this.maxIdle = maxIdle;
        }

        @Override
        public boolean resumed() {
            return false;
        }

        @Override
        public void save() {
            throw new IllegalStateException("Only a sandbox with a key can be saved. Open it with one.");
        }

        @Override
        public void suspend() {
            save();
        }

        @Override
        public void close() {
            end(CLOSED);
            if (!gone.join()) {
                throw new SandboxException(
                        SandboxException.Kind.FAILED,
                        "Sandbox " + id() + " is not confirmed gone. The runtime will keep trying to destroy it.");
            }
        }

        @Override
        synchronized void checkLent() {
            endIfIdle();
            super.checkLent();
        }

        void endIfIdle() {
            if (longestPause().compareTo(maxIdle) >= 0) {
                end("The sandbox was closed after being idle for " + maxIdle + ". Open another.");
            }
        }

        void end(String why) {
            if (withdraw(why)) {
                threads.execute(() -> {
                    try {
                        gone.complete(held.destroy());
                    } finally {
                        gone.complete(false);
                        open.remove(this);
                    }
                });
            }
        }
    }
}
