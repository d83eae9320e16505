package dev.rivumi.gateway.model;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.gateway.Ledger;
import dev.rivumi.gateway.http.AttemptId;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows the attempts that are using the gateway, and cuts the calls of those that the ledger no longer vouches for. */
public final class ActiveAttempts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ActiveAttempts.class);
    private static final long POLL_MILLIS = 300;
    private static final Duration LONGEST_POLL = Duration.ofSeconds(5);
    private static final int POLLING_THREADS = 4;

    private record Entry(ActiveAttempt activity, int users) {}

    private final Ledger ledger;
    private final GatewayEventSink listener;
    private final Map<AttemptId, Entry> entries = new HashMap<>();
    private final Map<AttemptId, Deadline> unanswered = new ConcurrentHashMap<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(this::newThread);
    /** Apart from the timer, so that a ledger that hangs is noticed. */
    private final ExecutorService pollers = Executors.newFixedThreadPool(POLLING_THREADS, this::newThread);

    public ActiveAttempts(Ledger ledger, GatewayEventSink listener) {
        this.ledger = ledger;
        this.listener = listener;
        var unused = timer.scheduleWithFixedDelay(this::watch, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    public synchronized ActiveAttempt enter(AttemptId attempt) {
        Entry before = entries.get(attempt);
        Entry after = before == null
                ? new Entry(new ActiveAttempt(attempt, listener, () -> leave(attempt)), 1)
                : new Entry(before.activity(), before.users() + 1);
        entries.put(attempt, after);
        return after.activity();
    }

    private synchronized void leave(AttemptId attempt) {
        entries.computeIfPresent(
                attempt, (key, entry) -> entry.users() == 1 ? null : new Entry(entry.activity(), entry.users() - 1));
    }

    private synchronized List<ActiveAttempt> snapshot() {
        return entries.values().stream().map(Entry::activity).toList();
    }

    private void watch() {
        for (ActiveAttempt activity : snapshot()) {
            try {
                watch(activity);
            } catch (RuntimeException e) {
                // Letting it out would end the schedule, and with it every later revocation.
                LOG.debug("{}: could not be watched.", activity.attempt(), e);
            }
        }
    }

    private void watch(ActiveAttempt activity) {
        activity.cutAbandonedCalls();
        if (!activity.hasGrantedCalls()) {
            return;
        }
        Deadline due = unanswered.putIfAbsent(activity.attempt(), Deadline.after(LONGEST_POLL));
        if (due == null) {
            pollers.execute(() -> poll(activity));
        } else if (due.passed()) {
            LOG.warn("{}: the ledger does not answer, so its model calls are cut.", activity.attempt());
            activity.cutGrantedCalls();
        }
    }

    private void poll(ActiveAttempt activity) {
        AttemptId attempt = activity.attempt();
        boolean active = false;
        try {
            active = ledger.isActive(attempt.runId(), attempt.number());
        } catch (RuntimeException e) {
            LOG.warn("{}: the ledger failed, so its model calls are cut.", attempt, e);
        } finally {
            if (!active) {
                activity.cutGrantedCalls();
            }
            unanswered.remove(attempt);
        }
    }

    private Thread newThread(Runnable task) {
        Thread thread = new Thread(task, "rivumi-gateway-revocation");
        thread.setDaemon(true);
        threads.add(thread);
        return thread;
    }

    @Override
    public void close() {
        timer.shutdownNow();
        pollers.shutdownNow();
        try {
            for (Thread thread : threads) {
                thread.join(1_000);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
