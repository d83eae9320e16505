package dev.rivumi.runtime.threads;

import dev.rivumi.core.internal.Deadline;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A call into code that may hang: an agent, a backend or a database driver. Unlike a cancelled {@code Future}, it still
 * tells when the call really ended.
 */
public final class AbandonableTask<T> {
    private final Callable<T> call;
    private final CompletableFuture<T> outcome = new CompletableFuture<>();
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private @Nullable Thread thread;

    AbandonableTask(Callable<T> call) {
        this.call = call;
    }

    /** Returns whether nobody has to wait for it any more. */
    public boolean isReleased() {
        return released.isDone();
    }

    /**
     * Waits for the call, and gives up on it at the deadline.
     *
     * @throws TimeoutException if it was given up on, here or by {@link #abandon()}
     * @throws ExecutionException with whatever it threw
     */
    public T await(Deadline deadline) throws TimeoutException, ExecutionException {
        if (!deadline.await(released)) {
            abandon();
        }
        if (!released.join()) {
            throw new TimeoutException();
        }
        Throwable failure = outcome.handle((value, thrown) -> thrown).join();
        if (failure != null) {
            throw new ExecutionException(failure);
        }
        return outcome.join();
    }

    /** Returns whether the call ended or was given up on by the deadline. */
    public boolean awaitRelease(Deadline deadline) {
        return deadline.await(released);
    }

    /** Releases whoever waits for the call, and interrupts it. */
    public synchronized void abandon() {
        if (released.complete(false) && thread != null) {
            thread.interrupt();
        }
    }

    /** Returns whether the call really ended by the deadline. */
    public boolean awaitEnd(Deadline deadline) {
        return deadline.await(outcome);
    }

    void run() {
        try {
            if (!begin()) {
                throw new InterruptedException();
            }
            outcome.complete(call.call());
        } catch (Throwable e) {
            outcome.completeExceptionally(e);
        } finally {
            end();
        }
    }

    private synchronized boolean begin() {
        thread = Thread.currentThread();
        return !released.isDone();
    }

    private synchronized void end() {
        thread = null;
        released.complete(true);
    }
}
