package dev.rivumi.runtime.store;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The runs that this host has ended although the database would not take their results. Look-ups on this host find
 * them here until it does. A host claims nothing meanwhile, so they are no more than it can run. Thread-safe.
 */
public final class UnstoredEndings {
    /** A run's end, with the events before {@code finished} that are not stored either. */
    public record Entry(Claim claim, RunResult result, List<RunEvent> lastEvents, RunEvent finished) {
        public RunUpdate update() {
            List<RunEvent> events = new ArrayList<>(lastEvents);
            events.add(finished);
            return new RunUpdate(claim.runId(), events, result);
        }
    }

    private final Map<String, Entry> byRun = new ConcurrentHashMap<>();

    /** Ends a run, whose {@code finished} event gets the given number. */
    public Entry add(Claim claim, RunResult result, List<RunEvent> lastEvents, long sequence) {
        Entry entry = new Entry(claim, result, lastEvents, AttemptEndings.finished(result, sequence));
        byRun.put(claim.runId(), entry);
        return entry;
    }

    public Optional<Entry> find(String runId) {
        return Optional.ofNullable(byRun.get(runId));
    }

    public List<Entry> all() {
        return List.copyOf(byRun.values());
    }

    public void remove(String runId) {
        byRun.remove(runId);
    }
}
