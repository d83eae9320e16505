package dev.rivumi.runtime.lifecycle.steps;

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
public final class RunLog {
    private static final int MAX_MESSAGE_CHARS = 1_000;

    /** For each type, so that a flood of one hides no other. */
    private static final int MAX_OF_A_TYPE = 2_000;

    private final Claim claim;
    private final EventRecorder recorder;
    private final RunTokenMask tokenMask;
    private final Object storing = new Object();
    private final List<RunEvent> unstored = new ArrayList<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private long sequence;
    private boolean sealed;

    public RunLog(Claim claim, EventRecorder recorder, RunTokenMask tokenMask) {
        this.claim = claim;
        this.recorder = recorder;
        this.tokenMask = tokenMask;
        sequence = claim.lastEvent();
    }

    public void add(String type, String message) {
        add(type, message, Map.of());
    }

    public synchronized void add(String type, String message, Map<String, String> attributes) {
        int count = counts.getOrDefault(type, 0) + 1;
        if (sealed || count > MAX_OF_A_TYPE) {
            return;
        }
        counts.put(type, count);
        String text = count < MAX_OF_A_TYPE
                ? tokenMask.redact(message, MAX_MESSAGE_CHARS)
                : "Further events of this type are dropped.";
        unstored.add(RunEvent.of(claim.runId(), ++sequence, Instant.now(), type, text, attributes));
        recorder.eventAdded().run();
    }

    public void add(GatewayEvent event) {
        String type = switch (event.kind()) {
            case MODEL_CALLED, MODEL_FAILED -> RunEvent.MODEL_CALL;
            case MODEL_REFUSED, BUDGET_EXHAUSTED -> RunEvent.MODEL_REFUSED;
            case EGRESS_DENIED -> RunEvent.EGRESS_DENIED;
        };
        add(type, event.message(), Map.of("code", event.code()));
    }

    /** Stores what has been added. Returns false if the claim is stale. */
    public boolean flush() {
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
    public boolean finish(AttemptEnding ending) {
        synchronized (storing) {
            List<RunEvent> batch = pending(true);
            boolean held = recorder.finish(claim, ending, batch);
            stored(batch.size());
            return held;
        }
    }

    public boolean storeTakesWrites() {
        return recorder.store().claims().takesWrites(claim);
    }

    public void finishInMemory(RunResult outcome) {
        synchronized (storing) {
            List<RunEvent> batch = pending(true);
            recorder.finishInMemory(claim, outcome, batch, nextSequence());
            stored(batch.size());
        }
    }

    public synchronized boolean has(String type) {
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
