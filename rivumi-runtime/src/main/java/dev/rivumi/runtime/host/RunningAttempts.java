package dev.rivumi.runtime.host;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.runtime.lifecycle.RunAttempt;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The attempts that this host is working on. Thread-safe. */
final class RunningAttempts {
    private final Map<String, RunAttempt> running = new ConcurrentHashMap<>();
    private @Nullable Deadline saveBy;

    static String key(String runId, int attempt) {
        return runId + "#" + attempt;
    }

    synchronized void add(RunAttempt attempt) {
        running.put(key(attempt.claim().runId(), attempt.claim().attempt()), attempt);
        if (saveBy != null) {
            attempt.move(saveBy);
        }
    }

    /** Sends every attempt back to the queue, and also any whose claim was still on its way. */
    synchronized void moveAll(Deadline deadline) {
        saveBy = deadline;
        all().forEach(attempt -> attempt.move(deadline));
    }

    synchronized void remove(RunAttempt attempt) {
        running.remove(key(attempt.claim().runId(), attempt.claim().attempt()));
        notifyAll();
    }

    int size() {
        return running.size();
    }

    Set<String> keys() {
        return Set.copyOf(running.keySet());
    }

    Collection<RunAttempt> all() {
        return running.values();
    }

    List<RunAttempt> ofRun(String runId) {
        return all().stream()
                .filter(attempt -> attempt.claim().runId().equals(runId))
                .toList();
    }

    void report(GatewayEvent event) {
        RunAttempt attempt = running.get(key(event.runId(), event.attempt()));
        if (attempt != null) {
            attempt.report(event);
        }
    }

    /** Stops those that were claimed under a lease other than this. */
    void stopUnleased(Optional<String> leaseHolder) {
        for (RunAttempt attempt : all()) {
            if (leaseHolder.filter(attempt.host()::equals).isEmpty()) {
                attempt.lose("Its host was paused or cut off past its lease, and another declared it dead.");
            }
        }
    }

    /** Returns whether none was left by the deadline. */
    synchronized boolean awaitNone(Deadline deadline) throws InterruptedException {
        while (!running.isEmpty() && !deadline.passed()) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline.remainingNanos());
        }
        return running.isEmpty();
    }
}
