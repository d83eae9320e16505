package dev.rivumi.runtime.managed;

import dev.rivumi.runtime.ManagedSandbox;
import dev.rivumi.runtime.sandboxes.HeldSandbox;
import dev.rivumi.runtime.sandboxes.IdleTimer;
import dev.rivumi.runtime.sandboxes.SandboxView;
import dev.rivumi.runtime.threads.Threads;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A sandbox of which nothing is kept. Thread-safe. */
final class UnkeyedSandbox extends SandboxView implements ManagedSandbox {
    static final String CLOSED = "The sandbox was closed. Open another.";

    private final HeldSandbox held;
    private final IdleTimer idleTimer;
    private final Duration maxIdle;
    private final Threads threads;
    private final CompletableFuture<Boolean> gone = new CompletableFuture<>();

    UnkeyedSandbox(HeldSandbox held, Sandbox sandbox, IdleTimer idleTimer, Duration maxIdle, Threads threads) {
        super(sandbox, Map.of(), idleTimer);
        this.held = held;
        this.idleTimer = idleTimer;
        this.maxIdle = maxIdle;
        this.threads = threads;
    }

    @Override
    public boolean resumed() {
        return false;
    }

    @Override
    public Optional<String> lostChanges() {
        return Optional.empty();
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
    protected synchronized void checkLent() {
        endIfIdle();
        super.checkLent();
    }

    /** Completes once it has been dealt with, with whether it is confirmed gone. */
    CompletableFuture<Boolean> gone() {
        return gone;
    }

    void expire(Optional<String> leaseHolder) {
        if (leaseHolder.filter(held::belongsTo).isEmpty()) {
            end("The sandbox was closed because its host lost its lease. Open another.");
        } else {
            endIfIdle();
        }
    }

    void end(String why) {
        if (withdraw(why)) {
            threads.execute(() -> {
                try {
                    gone.complete(held.destroy());
                } finally {
                    gone.complete(false);
                }
            });
        }
    }

    private void endIfIdle() {
        if (idleTimer.longestIdleTime().compareTo(maxIdle) >= 0) {
            end("The sandbox was closed after being idle for " + maxIdle + ". Open another.");
        }
    }
}
