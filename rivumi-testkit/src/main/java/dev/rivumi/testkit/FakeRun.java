package dev.rivumi.testkit;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.KeptFile;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.SubmitOptions;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A run that a {@link FakeRuns} accepted. While it is open, the test decides what happens in it. Thread-safe. */
public final class FakeRun implements RunHandle {
    /** Small, so that code which takes one batch for the whole history fails. */
    private static final int EVENTS_PER_BATCH = 2;

    private final String id;
    private final RunRequest request;
    private final SubmitOptions options;
    private final Clock clock;
    private final Instant submittedAt;
    private final List<RunEvent> events = new ArrayList<>();
    private final CompletableFuture<RunResult> result = new CompletableFuture<>();
    private final Map<String, byte[]> kept = new TreeMap<>();
    private RunResult current;
    private @Nullable Instant startedAt;

    FakeRun(String id, RunRequest request, SubmitOptions options, Clock clock) {
        this.id = id;
        this.request = request;
        this.options = options;
        this.clock = clock;
        this.submittedAt = clock.instant();
        this.current = stamp(RunResult.builder(id)).build();
        record(RunEvent.QUEUED, "The run is queued.", Map.of());
    }

    /** Returns its request. */
    public RunRequest request() {
        return request;
    }

    /** Returns the options that it was submitted with. */
    public SubmitOptions options() {
        return options;
    }

    /**
     * Adds an event, such as {@link RunEvent#AGENT_PROGRESS}.
     *
     * @throws IllegalStateException if the run has ended
     */
    public synchronized void emit(String type, String message, Map<String, String> attributes) {
        if (current.status().isTerminal()) {
            throw new IllegalStateException("The run " + id + " has ended. Start it with FakeRuns.running().");
        }
        record(type, message, attributes);
    }

    /** Has the run keep a file, which its result lists if it ends after this. */
    public synchronized void keep(String path, byte[] content) {
        kept.put(path, content.clone());
    }

    @Override
    public synchronized InputStream openKeptFile(String path) {
        return new ByteArrayInputStream(
                Objects.requireNonNull(kept.get(current.keptFile(path).path())));
    }

    /**
     * Gives the run this state, with its own id, owner, labels and times. A run that has ended keeps its result.
     *
     * @return whether the run was still open
     */
    public boolean become(RunResult state) {
        RunResult next;
        synchronized (this) {
            if (current.status().isTerminal()) {
                return false;
            }
            if (startedAt == null && state.status() != RunStatus.QUEUED && state.status() != RunStatus.CANCELLED) {
                startedAt = clock.instant();
                record(RunEvent.STARTED, "The run started.", Map.of());
            }
            boolean ends = state.status().isTerminal();
            next = stamp(withChanges(state))
                    .keptFiles(ends ? keptFiles() : List.of())
                    .finishedAt(ends ? clock.instant() : null)
                    .build();
            current = next;
            if (!ends) {
                return true;
            }
            Map<String, String> verdict =
                    new HashMap<>(Map.of("status", next.status().id()));
            next.reason().ifPresent(reason -> verdict.put("reason", reason.id()));
            record(RunEvent.FINISHED, next.message(), verdict);
        }
        // Outside the lock, because this runs the caller's callbacks.
        result.complete(next);
        return true;
    }

    /** A real result has its patch as changes too. */
    private RunResult.Builder withChanges(RunResult canned) {
        RunResult.Builder result = canned.toBuilder();
        if (canned.changes().isEmpty()) {
            CannedPatch.changes(canned.patch(), request.files()).ifPresent(result::changes);
        }
        return result;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public synchronized RunResult current() {
        return current;
    }

    @Override
    public CompletableFuture<RunResult> result() {
        return result.copy();
    }

    @Override
    public void cancel() {
        become(FakeRuns.result(RunReason.CANCELLED).build());
    }

    @Override
    public synchronized List<RunEvent> events(long afterSequence, Duration maxWait) {
        try {
            Deadline.after(maxWait)
                    .await(
                            this,
                            () -> events.size() > afterSequence
                                    || current.status().isTerminal());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted while waiting for events of run " + id + ".");
        }
        return events.stream()
                .filter(event -> event.sequence() > afterSequence)
                .limit(EVENTS_PER_BATCH)
                .toList();
    }

    @Override
    public String toString() {
        return current().toString();
    }

    private RunResult.Builder stamp(RunResult.Builder state) {
        return state.runId(id)
                .owner(options.owner())
                .labels(request.labels())
                .submittedAt(submittedAt)
                .startedAt(startedAt);
    }

    private synchronized void record(String type, String message, Map<String, String> attributes) {
        events.add(RunEvent.of(id, events.size() + 1L, clock.instant(), type, message, attributes));
        notifyAll();
    }

    private List<KeptFile> keptFiles() {
        return kept.entrySet().stream()
                .map(file -> new KeptFile(
                        file.getKey(),
                        file.getValue().length,
                        Digest.of(file.getValue()).toString()))
                .toList();
    }
}
