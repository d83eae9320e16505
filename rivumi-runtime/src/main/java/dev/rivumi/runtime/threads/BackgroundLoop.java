package dev.rivumi.runtime.threads;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.run.UntrustedText;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Background work that is repeated until finished. A failure is logged once, and the work is tried again. */
public final class BackgroundLoop {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundLoop.class);

    private final String what;
    private final Duration pause;
    private final Runnable work;
    private final Executor executor;
    private final Semaphore wakes = new Semaphore(0);
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile boolean finishing;
    private volatile boolean failing;

    BackgroundLoop(String what, Duration pause, Runnable work, Executor executor) {
        this.executor = executor;
        this.what = what;
        this.pause = pause;
        this.work = work;
    }

    public void start() {
        executor.execute(this::run);
    }

    /** Returns whether the last round failed. */
    public boolean isFailing() {
        return failing;
    }

    /** Has the work done again without a pause. */
    public void wake() {
        if (wakes.availablePermits() == 0) {
            wakes.release();
        }
    }

    /** Has the work done one last time, and waits for that until the deadline. */
    public void finish(Deadline deadline) {
        finishing = true;
        wakes.release();
        deadline.await(ended);
    }

    private void run() {
        try {
            while (true) {
                wakes.drainPermits();
                boolean last = finishing;
                round();
                if (last) {
                    return;
                }
                boolean unused = wakes.tryAcquire(pause.toNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            ended.complete(true);
        }
    }

    private void round() {
        try {
            work.run();
            if (failing) {
                LOG.info("Can {} again.", what);
            }
            failing = false;
        } catch (RuntimeException | Error e) {
            if (!failing && !finishing) {
                LOG.warn("Cannot {}; will keep trying. {}", what, UntrustedText.line(e.toString(), 1_000));
            }
            failing = true;
        }
    }
}
