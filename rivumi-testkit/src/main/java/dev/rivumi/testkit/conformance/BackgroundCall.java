package dev.rivumi.testkit.conformance;

import dev.rivumi.sandbox.internal.SandboxThreads;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A call on a daemon thread of its own, so that a backend that hangs fails a rule instead of the whole build. */
final class BackgroundCall<T> {
    private final String what;
    private final FutureTask<T> task;
    private final Thread thread;

    private BackgroundCall(String what, Callable<T> call) {
        this.what = what;
        this.task = new FutureTask<>(call);
        this.thread = SandboxThreads.start("conformance", task);
    }

    static <T> BackgroundCall<T> start(String what, Callable<T> call) {
        return new BackgroundCall<>(what, call);
    }

    static void within(Duration limit, String what, Runnable call) {
        start(what, () -> {
                    call.run();
                    return true;
                })
                .await(limit);
    }

    void interrupt() {
        thread.interrupt();
    }

    boolean isDone() {
        return task.isDone();
    }

    /** Returns what the call returned, or throws what it threw. */
    T await(Duration limit) {
        try {
            return task.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            AssertionError failure = new AssertionError(what + " did not end within " + limit.toMillis() + " ms");
            failure.setStackTrace(thread.getStackTrace());
            interrupt();
            throw failure;
        } catch (InterruptedException e) {
            interrupt();
            Thread.currentThread().interrupt();
            throw new AssertionError("interrupted while waiting for " + what, e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw e.getCause() instanceof Error error ? error : new AssertionError(what + " failed", e.getCause());
        }
    }
}
