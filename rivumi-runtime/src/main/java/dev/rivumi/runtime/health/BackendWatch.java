package dev.rivumi.runtime.health;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.threads.Backoff;
import dev.rivumi.runtime.threads.Threads;
import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows whether the backend works. Only its own probe decides that, so that one run's fault, such as a missing image,
 * stops no other. Thread-safe.
 */
public final class BackendWatch {
    private static final Logger LOG = LoggerFactory.getLogger(BackendWatch.class);
    private static final Duration PROBE_TIME = Duration.ofMinutes(5);
    private static final Duration LEAST_FRESH_TIME = Duration.ofSeconds(5);

    /** A probe may start a pod or a machine, so one that passed is trusted for this many times as long as it took. */
    private static final int FRESH_FACTOR = 20;

    private final Runnable check;
    private final Threads threads;
    private CompletableFuture<?> probing = CompletableFuture.completedFuture(true);
    private Deadline nextProbe = AwakeClock.deadlineAfter(LEAST_FRESH_TIME);
    private final Backoff pauses = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(15));
    private @Nullable String fault;

    /** @param check throws if the backend does not work; it has just passed */
    public BackendWatch(Runnable check, Threads threads) {
        this.check = check;
        this.threads = threads;
    }

    /** Probes now, or joins the probe that is under way, and returns once the answer is known. */
    public void probe() {
        start().join();
    }

    /** Starts a probe if the last one's answer is old. It never waits. */
    synchronized void refresh() {
        if (nextProbe.passed()) {
            CompletableFuture<?> unused = start();
        }
    }

    synchronized Optional<String> fault() {
        return Optional.ofNullable(fault);
    }

    private synchronized CompletableFuture<?> start() {
        if (probing.isDone()) {
            probing = CompletableFuture.runAsync(this::probeOnce, threads::execute);
        }
        return probing;
    }

    private void probeOnce() {
        long began = System.nanoTime();
        try {
            threads.launch(check).await(AwakeClock.deadlineAfter(PROBE_TIME));
            passed(Duration.ofNanos(System.nanoTime() - began));
        } catch (TimeoutException e) {
            failed("The backend does not answer.");
        } catch (ExecutionException e) {
            failed(
                    e.getCause() instanceof SandboxException known
                            ? String.valueOf(known.getMessage())
                            : "The backend's probe threw "
                                    + Objects.requireNonNullElse(e.getCause(), e)
                                            .getClass()
                                            .getName() + ".");
        }
    }

    private synchronized void passed(Duration took) {
        if (fault != null) {
            LOG.info("The backend works again, and this host takes runs.");
        }
        fault = null;
        pauses.reset();
        nextProbe =
                AwakeClock.deadlineAfter(Collections.max(List.of(LEAST_FRESH_TIME, took.multipliedBy(FRESH_FACTOR))));
    }

    private synchronized void failed(String cause) {
        boolean isNews = fault == null && !Thread.currentThread().isInterrupted();
        fault = UntrustedText.line(cause, 1_000);
        if (isNews) {
            LOG.error("This host takes no runs until its backend works again. {}", fault);
        }
        nextProbe = AwakeClock.deadlineAfter(pauses.next());
    }
}
