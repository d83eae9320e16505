package dev.rivumi.sandbox.guest.backend;

import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import dev.rivumi.sandbox.guest.GuestConnector;
import java.io.IOException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One sandbox that this process starts, from its first part to its removal. Another thread may destroy it at any point.
 * So a backend says {@linkplain #onDestroy how a part is removed}, and then {@linkplain #provision makes it}.
 */
public final class Launch {
    /** Makes a part of a sandbox, in bounded time. */
    @FunctionalInterface
    public interface Step<T> {
        /** Makes it. */
        T run() throws IOException;
    }

    /** Removes a part of a sandbox, which may never have come to exist. */
    @FunctionalInterface
    public interface Removal {
        /** Returns once the part is confirmed gone, or throws by the deadline. */
        void run(Deadline deadline) throws IOException;
    }

    private final GuestProvider provider;
    private final SandboxSpec spec;
    private final Deque<Removal> removals = new ConcurrentLinkedDeque<>();
    private final Lock existence = new ReentrantLock();
    private volatile @Nullable Sandbox sandbox;
    private volatile boolean condemned;

    Launch(GuestProvider provider, SandboxSpec spec) {
        this.provider = provider;
        this.spec = spec;
    }

    /** Returns what to throw when a sandbox of another provider has this id. */
    public static SandboxException idInUse(String id) {
        return new SandboxException(Kind.FAILED, "The id " + id + " is in use. Choose another.");
    }

    /** Returns what sandbox to start. */
    public SandboxSpec spec() {
        return spec;
    }

    /**
     * Adds to what is done when the sandbox is closed, destroyed or lost, or fails to start. Removals run last first and
     * one at a time. One that fails holds up the rest, and runs again when the destruction is repeated.
     */
    public void onDestroy(Removal removal) {
        removals.push(removal);
    }

    /** Makes a part, unless the sandbox has been destroyed. A destruction waits for this, and so cannot overtake it. */
    public <T> T provision(Step<T> step) throws IOException {
        lock(provider.destroyDeadline());
        try {
            checkWanted();
            return step.run();
        } finally {
            existence.unlock();
        }
    }

    /** Returns whether the sandbox is being destroyed, so that long work for it can stop. */
    public boolean isCondemned() {
        return condemned;
    }

    /** Returns what to throw on finding that the sandbox was destroyed before it had started. */
    public SandboxException destroyedMeanwhile() {
        return new SandboxException(Kind.FAILED, "Sandbox " + spec.id() + " was destroyed while it was being created.");
    }

    /** Begins connecting to the guest. Closing the sandbox that comes of it runs the removals. */
    public GuestConnector connector() {
        return Guest.connector(provider.name(), spec, this::remove);
    }

    /** Takes the started sandbox, and returns it unless it was destroyed meanwhile. */
    Sandbox finish(Sandbox started) {
        sandbox = started;
        checkWanted();
        return started;
    }

    void destroy() {
        Sandbox started = sandbox;
        if (started != null) {
            started.close();
        }
        remove();
    }

    private void checkWanted() {
        if (condemned) {
            throw destroyedMeanwhile();
        }
    }

    private void remove() {
        condemned = true;
        Interrupts.despite(this::runRemovals);
        provider.forget(this);
    }

    private void runRemovals() {
        Deadline deadline = provider.destroyDeadline();
        lock(deadline);
        try {
            for (Removal next = removals.peek(); next != null; next = removals.peek()) {
                next.run(deadline);
                removals.remove(next);
            }
        } catch (IOException e) {
            throw provider.failure("destroy sandbox " + spec.id(), e);
        } finally {
            existence.unlock();
        }
    }

    private void lock(Deadline deadline) {
        try {
            if (!existence.tryLock(deadline.millisLeft(), TimeUnit.MILLISECONDS)) {
                throw new SandboxException(
                        Kind.TIMED_OUT,
                        "The " + provider.name() + " backend is still busy with sandbox " + spec.id() + ". Try again.");
            }
        } catch (InterruptedException e) {
            throw Interrupts.failure();
        }
    }
}
