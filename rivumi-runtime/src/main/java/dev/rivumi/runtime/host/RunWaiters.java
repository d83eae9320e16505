package dev.rivumi.runtime.host;

import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.store.RunQueries;
import dev.rivumi.runtime.store.RunUpdate;
import dev.rivumi.runtime.threads.Threads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Wakes the callers who wait on runs: at once for what this host stores, and by one poll for what others do. A run that
 * nobody waits on costs nothing here. Thread-safe.
 */
final class RunWaiters implements AutoCloseable {
    private record Watch<T>(long afterEvent, CompletableFuture<T> future) {}

    private final RunQueries queries;
    private final Threads threads;
    private final Map<String, List<Watch<RunResult>>> results = new HashMap<>();
    private final Map<String, List<Watch<Boolean>>> events = new HashMap<>();
    private boolean closed;

    RunWaiters(RunQueries queries, Threads threads) {
        this.queries = queries;
        this.threads = threads;
    }

    static NoSuchElementException deleted(String runId) {
        return new NoSuchElementException(
                "Run " + runId + " has been deleted. Raise the retention to keep runs longer.");
    }

    static RequestRefusedException closed(String runId) {
        return new RequestRefusedException(
                RequestProblem.UNAVAILABLE,
                "This Rivumi is closed. In a named store, run " + runId + " goes on, and another can find it.");
    }

    CompletableFuture<RunResult> result(String runId) {
        CompletableFuture<RunResult> result = watch(results, runId, 0);
        try {
            if (!result.isDone()) {
                queries.find(runId).filter(run -> run.status().isTerminal()).ifPresent(result::complete);
            }
        } catch (DatabaseException e) {
            // The poll asks again.
        }
        return result;
    }

    /** Completes when the run may have a later event, or has ended. The caller cancels it when it stops waiting. */
    CompletableFuture<Boolean> eventAfter(String runId, long sequence) {
        return watch(events, runId, sequence);
    }

    void publish(RunUpdate update) {
        RunResult result = update.result();
        watches(events, update.runId()).forEach(watch -> watch.future().complete(true));
        if (result != null) {
            deliver(update.runId(), future -> future.complete(result));
        }
    }

    void poll() {
        List<String> runIds = watched();
        Map<String, RunQueries.Progress> known = queries.progress(runIds);
        for (String runId : runIds) {
            RunQueries.Progress progress = known.getOrDefault(runId, new RunQueries.Progress(0, true));
            watches(events, runId).stream()
                    .filter(watch -> progress.ended() || progress.lastEvent() > watch.afterEvent())
                    .forEach(watch -> watch.future().complete(true));
            if (progress.ended() && !watches(results, runId).isEmpty()) {
                queries.find(runId)
                        .ifPresentOrElse(
                                result -> deliver(runId, future -> future.complete(result)),
                                () -> deliver(runId, future -> future.completeExceptionally(deleted(runId))));
            }
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        for (String runId : watched()) {
            watches(events, runId).forEach(watch -> watch.future().completeExceptionally(closed(runId)));
            deliver(runId, future -> future.completeExceptionally(closed(runId)));
        }
    }

    /** Completing a future runs the caller's code, which must not hold up a run or the poll. */
    private synchronized void deliver(String runId, Consumer<CompletableFuture<RunResult>> completion) {
        watches(results, runId).forEach(watch -> threads.execute(() -> completion.accept(watch.future())));
        results.remove(runId);
    }

    private synchronized <T> CompletableFuture<T> watch(Map<String, List<Watch<T>>> kind, String runId, long after) {
        if (closed) {
            return CompletableFuture.failedFuture(closed(runId));
        }
        Watch<T> watch = new Watch<>(after, new CompletableFuture<>());
        kind.computeIfAbsent(runId, id -> new ArrayList<>(1)).add(watch);
        CompletableFuture<T> unused = watch.future().whenComplete((value, failure) -> forget(kind, runId, watch));
        return watch.future();
    }

    private synchronized <T> void forget(Map<String, List<Watch<T>>> kind, String runId, Watch<T> watch) {
        kind.computeIfPresent(runId, (id, watches) -> watches.remove(watch) && watches.isEmpty() ? null : watches);
    }

    private synchronized <T> List<Watch<T>> watches(Map<String, List<Watch<T>>> kind, String runId) {
        return List.copyOf(kind.getOrDefault(runId, List.of()));
    }

    private synchronized List<String> watched() {
        return Stream.concat(results.keySet().stream(), events.keySet().stream())
                .distinct()
                .toList();
    }
}
