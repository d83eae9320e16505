package dev.rivumi.runtime.host;

import dev.rivumi.request.RunRequest;
import dev.rivumi.runtime.health.HealthMonitor;
import dev.rivumi.runtime.lifecycle.RunAttempt;
import dev.rivumi.runtime.lifecycle.RunSequenceFactory;
import dev.rivumi.runtime.lifecycle.steps.EventRecorder;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.store.AttemptId;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.threads.BackgroundLoop;
import dev.rivumi.runtime.threads.Threads;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Claims runs from the queue while this host has room and can work, and keeps its attempts in step with the store. */
final class RunDispatcher implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);

    /** A request that is still in its submitter's hands, and so need not be read back. */
    private record Handoff(RunRequest request, CompletableFuture<Boolean> announced) {}

    private final Store store;
    private final RunSequenceFactory sequences;
    private final EventRecorder recorder;
    private final HealthMonitor health;
    private final Threads threads;
    private final RunningAttempts attempts;
    private final HostLease lease;
    private final long maxHeapBytes;
    private final int maxRunning;
    private final int maxRunningPerOwner;
    private final BackgroundLoop loop;
    private final Map<String, Handoff> handoffs = new ConcurrentHashMap<>();
    private final ReentrantLock claiming = new ReentrantLock();
    private volatile boolean stopped;

    RunDispatcher(
            RunSequenceFactory sequences,
            EventRecorder recorder,
            HealthMonitor health,
            Threads threads,
            RunningAttempts attempts,
            HostLease lease,
            HostSettings settings) {
        this.store = recorder.store();
        this.sequences = sequences;
        this.recorder = recorder;
        this.health = health;
        this.threads = threads;
        this.attempts = attempts;
        this.lease = lease;
        maxHeapBytes = settings.maxHeapBytes;
        maxRunning = settings.agent != null ? settings.maxRunning : 0;
        maxRunningPerOwner = settings.maxRunningPerOwner;
        loop = threads.loop("claim runs", POLL, this::poll);
        loop.start();
    }

    /** Stores a run by the given call and, if this host has room, starts it without waiting for a poll. */
    <T> T submit(String runId, RunRequest request, Supplier<T> storeAndAnnounce) {
        Handoff handoff = new Handoff(request, new CompletableFuture<>());
        handoffs.put(runId, handoff);
        try {
            T accepted = storeAndAnnounce.get();
            handoff.announced().complete(true);
            fillSoon();
            return accepted;
        } finally {
            handoff.announced().complete(true);
            handoffs.remove(runId);
        }
    }

    private void poll() {
        claiming.lock();
        try {
            lease.holder().ifPresent(this::reconcile);
            fill();
        } finally {
            claiming.unlock();
        }
    }

    boolean takesRuns() {
        return maxRunning > 0;
    }

    /** Claims no more runs. A claim in flight is waited for briefly; one that comes later goes back to the queue. */
    void stopClaiming() {
        stopped = true;
        if (tryLock(Duration.ofSeconds(2))) {
            claiming.unlock();
        }
    }

    @Override
    public void close() {
        stopped = true;
        loop.finish(AwakeClock.deadlineAfter(Duration.ofSeconds(2)));
    }

    private void fillSoon() {
        if (attempts.size() >= maxRunning) {
            return;
        }
        if (!tryLock(Duration.ofMillis(100))) {
            loop.wake();
            return;
        }
        try {
            fill();
        } catch (DatabaseException e) {
            // The run is stored, so it was accepted, and a later poll will start it.
            loop.wake();
        } finally {
            claiming.unlock();
        }
    }

    private void fill() {
        for (int room = maxRunning - attempts.size(); room > 0 && !stopped && health.mayClaim(); room--) {
            Optional<String> host = lease.holder();
            Optional<Claim> claim = host.flatMap(id -> store.claims().next(id, maxRunningPerOwner, freeHeapBytes()));
            if (claim.isEmpty()) {
                return;
            }
            start(claim.get(), host.orElseThrow());
        }
    }

    /** Returns the weight of the heaviest request that may start now: any, if nothing is running. */
    private long freeHeapBytes() {
        long held = attempts.all().stream()
                .mapToLong(attempt -> attempt.claim().heapBytes())
                .sum();
        return held == 0 ? Long.MAX_VALUE : maxHeapBytes - held;
    }

    private void start(Claim claim, String host) {
        Handoff handoff = handoffs.remove(claim.runId());
        RunAttempt attempt = new RunAttempt(claim, host, sequences, recorder, health, threads);
        attempts.add(attempt);
        Runnable release = () -> {
            attempts.remove(attempt);
            loop.wake();
        };
        try {
            threads.execute(() -> {
                try {
                    // Listeners hear that a run is queued before they hear that it started.
                    if (handoff != null) {
                        AwakeClock.deadlineAfter(Duration.ofSeconds(5)).await(handoff.announced());
                    }
                    attempt.run(handoff != null ? handoff.request() : null);
                } finally {
                    release.run();
                }
            });
        } catch (RuntimeException | Error e) {
            release.run();
            throw e;
        }
    }

    /**
     * Passes on cancellations made elsewhere, and picks up a claim whose commit succeeded though its reply was lost.
     * Attempts are listed before the store is asked, so that one that ends meanwhile is not taken for such a claim.
     */
    private void reconcile(String host) {
        Set<AttemptId> known = attempts.ids();
        for (Claim claim : store.claims().heldBy(host)) {
            if (!known.contains(claim.id())) {
                if (store.unstored().find(claim.runId()).isPresent()
                        || store.capabilities().wasActivated(claim)) {
                    LostRunRecovery.giveUp(recorder, claim, false);
                } else {
                    start(claim, host);
                }
            } else if (claim.cancelRequested()) {
                attempts.ofRun(claim.runId()).forEach(RunAttempt::cancel);
            }
        }
    }

    private boolean tryLock(Duration wait) {
        try {
            return claiming.tryLock(wait.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
