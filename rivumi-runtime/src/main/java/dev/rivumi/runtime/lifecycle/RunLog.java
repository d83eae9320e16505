package dev.rivumi.runtime.lifecycle;

import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.store.Claim;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The events of one attempt. Adding one never waits: they are stored in the background, and the last of them together
 * with the result. Nobody is told of an event before it is stored. Thread-safe.
 */
final class RunLog {
    private static final int MAX_MESSAGE_CHARS = 1_000;

    /** For each type, so that a flood of one hides no other. */
    private static final int MAX_OF_A_TYPE = 2_000;

    private final Claim claim;
    private final Recorder recorder;
    private final Redactor redactor;
    private final Object storing = new Object();
    private final List<RunEvent> unstored = new ArrayList<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private long sequence;
    private boolean sealed;

    RunLog(Claim claim, Recorder recorder, Redactor redactor) {
        this.claim = claim;
        this.recorder = recorder;
        this.redactor = redactor;
        sequence = claim.lastEvent();
    }

    void add(String type, String message) {
        add(type, message, Map.of());
    }

    synchronized void add(String type, String message, Map<String, String> attributes) {
        int count = counts.getOrDefault(type, 0) + 1;
        if (sealed || count > MAX_OF_A_TYPE) {
            return;
        }
        counts.put(type, count);
        String text = count < MAX_OF_A_TYPE
                ? redactor.redact(message, MAX_MESSAGE_CHARS)
                : "Further events of this type are dropped.";
        unstored.add(RunEvent.of(claim.runId(), ++sequence, Instant.now(), type, text, attributes));
        recorder.eventAdded().run();
    }

    void add(GatewayEvent event) {
        String type = switch (event.kind()) {
            case MODEL_CALLED, MODEL_FAILED -> RunEvent.MODEL_CALL;
            case MODEL_REFUSED, BUDGET_EXHAUSTED -> RunEvent.MODEL_REFUSED;
            case EGRESS_DENIED -> RunEvent.EGRESS_DENIED;
        };
        add(type, event.message(), Map.of("code", event.code()));
    }

    /** Stores what has been added. Returns false if the claim is stale. */
    boolean flush() {
        synchronized (storing) {
            List<RunEvent> batch = pending(false);
            if (batch.isEmpty()) {
                return true;
            }
            boolean held = recorder.append(claim, batch);
            if (held) {
                stored(batch.size());
            }
            return held;
        }
    }

    /** Commits the outcome after the last events. Returns false if the claim is stale. May be repeated. */
    boolean finish(Ending ending) {
        synchronized (storing) {
            List<RunEvent> batch = pending(true);
            boolean held = ending.requeue()
                    .map(why -> recorder.putBack(claim, why, ending.result(), batch))
                    .orElseGet(() -> recorder.finish(claim, ending.result(), batch));
            stored(batch.size());
            return held;
        }
    }

    boolean storeTakesWrites() {
        return recorder.store().claims().takesWrites(claim);
    }

    void finishInMemory(RunResult outcome) {
        synchronized (storing) {
            List<RunEvent> batch = pending(true);
            recorder.finishInMemory(claim, outcome, batch, nextSequence());
            stored(batch.size());
        }
    }

    synchronized boolean has(String type) {
        return counts.containsKey(type);
    }

    private synchronized long nextSequence() {
        return sequence + 1;
    }

    private synchronized List<RunEvent> pending(boolean last) {
        sealed |= last;
        return List.copyOf(unstored);
    }

    private synchronized void stored(int count) {
        unstored.subList(0, count).clear();
    }
}
