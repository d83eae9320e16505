package dev.rivumi.runtime.host;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.run.KeptFile;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.TranscriptEntry;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.store.RunQueries;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.runtime.threads.AwakeClock;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A handle that holds only its run's id and, once it has learnt it, how the run ended. */
final class StoredRunHandle implements RunHandle {
    /** All the events of an ended run that follow one. */
    private record Tail(long afterSequence, List<RunEvent> events) {}

    private final String id;
    private final Store store;
    private final RunWaiters waiters;
    private final Consumer<String> canceller;
    private volatile @Nullable RunResult terminal;
    private volatile @Nullable Long followedFrom;
    private volatile @Nullable Tail tail;

    StoredRunHandle(String id, Store store, RunWaiters waiters, Consumer<String> canceller) {
        this.id = id;
        this.store = store;
        this.waiters = waiters;
        this.canceller = canceller;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public RunResult current() {
        RunResult known = terminal;
        if (known != null) {
            return known;
        }
        RunResult current =
                RunHost.orUnavailable(() -> store.queries().find(id)).orElseThrow(() -> RunWaiters.deleted(id));
        if (current.status().isTerminal()) {
            terminal = current;
        }
        return current;
    }

    @Override
    public CompletableFuture<RunResult> result() {
        RunResult known = terminal;
        if (known != null) {
            return CompletableFuture.completedFuture(known);
        }
        CompletableFuture<RunResult> result = waiters.result(id);
        CompletableFuture<Void> unused = result.thenAccept(ended -> terminal = ended);
        return result;
    }

    @Override
    public void cancel() {
        if (terminal == null) {
            canceller.accept(id);
        }
    }

    @Override
    public List<RunEvent> events(long afterSequence, Duration maxWait) {
        followedFrom = afterSequence;
        Deadline deadline = AwakeClock.deadlineAfter(maxWait);
        while (true) {
            // Watching begins before reading, so that no event falls between the two.
            CompletableFuture<Boolean> next = waiters.eventAfter(id, afterSequence);
            try {
                List<RunEvent> events = read(afterSequence, deadline);
                if (events != null) {
                    return events;
                }
                next.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException e) {
                return List.of();
            } catch (ExecutionException e) {
                throw RunWaiters.closed(id);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("Interrupted while waiting for the events of run " + id + ".");
            } finally {
                next.cancel(false);
            }
        }
    }

    @Override
    public InputStream openKeptFile(String path) throws IOException {
        RunResult result = current();
        KeptFile listed = result.keptFile(path);
        return RunHost.orUnavailable(() -> store.keptTrees().find(id, result.owner()))
                .flatMap(files -> files.find(listed.path()))
                .orElseThrow(() -> RunWaiters.deleted(id))
                .content()
                .open();
    }

    @Override
    public List<TranscriptEntry> transcript(long afterNumber) {
        return RunHost.orUnavailable(() -> store.transcripts().after(id, afterNumber))
                .orElseThrow(() -> RunWaiters.deleted(id));
    }

    @Override
    public String toString() {
        return "RunHandle[" + id + "]";
    }

    /** Learns the result, if the run has one, and the events that a follower may not have read yet. */
    void remember() {
        if (terminal == null) {
            terminal = store.queries()
                    .find(id)
                    .filter(run -> run.status().isTerminal())
                    .orElse(null);
        }
        Long from = followedFrom;
        if (terminal != null && from != null) {
            List<RunEvent> unread = new ArrayList<>();
            for (boolean more = true; more; ) {
                more = unread.addAll(store.events().after(id, Math.max(0, from) + unread.size()));
            }
            tail = new Tail(from, unread);
        }
    }

    /** Returns null if there is nothing yet. A store that is down is waited for like an event. */
    private @Nullable List<RunEvent> read(long afterSequence, Deadline deadline) {
        try {
            RunQueries.Progress progress = store.queries().progress(List.of(id)).get(id);
            if (progress == null) {
                throw RunWaiters.deleted(id);
            }
            if (progress.lastEvent() > afterSequence) {
                return store.events().after(id, afterSequence);
            }
            return progress.ended() ? List.of() : null;
        } catch (DatabaseException e) {
            Tail last = tail;
            if (last != null && last.afterSequence() <= afterSequence) {
                return last.events().stream()
                        .filter(event -> event.sequence() > afterSequence)
                        .toList();
            }
            if (deadline.passed()) {
                throw RunHost.unavailable(e);
            }
            return null;
        }
    }
}
