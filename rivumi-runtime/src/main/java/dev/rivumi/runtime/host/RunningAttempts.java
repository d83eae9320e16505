package dev.rivumi.runtime.host;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.runtime.lifecycle.RunAttempt;
import dev.rivumi.runtime.store.AttemptId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The attempts that this host is working on. Thread-safe. */
final class RunningAttempts {
    private final Map<AttemptId, RunAttempt> running = new ConcurrentHashMap<>();
    private @Nullable Deadline saveBy;

    synchronized void add(RunAttempt attempt) {
        running.put(attempt.claim().id(), attempt);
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
        running.remove(attempt.claim().id());
        notifyAll();
    }

    int size() {
        return running.size();
    }

    Set<AttemptId> ids() {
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
        RunAttempt attempt = running.get(new AttemptId(event.runId(), event.attempt()));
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

    synchronized void awaitNone(Deadline deadline) throws InterruptedException {
        deadline.await(this, running::isEmpty);
    }
}
