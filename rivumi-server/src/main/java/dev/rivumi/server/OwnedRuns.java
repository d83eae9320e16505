package dev.rivumi.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunPage;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.Runs;
import dev.rivumi.run.TranscriptEntry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The only way from a caller to stored runs, so none sees another owner's. A result's size is known only once it is in
 * the heap, so few are loaded at a time.
 */
final class OwnedRuns {
    /** Loading holds the patch and the changes, each as bytes, as text and parsed. */
    private static final int COPIES_WHILE_LOADING = 8;

    private final Runs runs;
    private final Semaphore loading;
    private final Duration maxWait;

    OwnedRuns(Runs runs, ServerLimits limits) {
        this.runs = runs;
        long fit = limits.maxHeapBytes()
                / COPIES_WHILE_LOADING
                / runs.validator().policy().maxChangedBytes();
        loading = new Semaphore((int) Math.max(2, Math.min(16, fit)), true);
        maxWait = limits.idleTimeout();
    }

    RunResult current(CallQuotas.Caller caller, String runId) {
        return inTurn(() -> runs.find(runId).map(RunHandle::current))
                .filter(run -> run.owner().equals(caller.owner()))
                .orElseThrow(ApiError::noSuchRun);
    }

    /** Returns a handle that has not loaded the result, so that holding it is cheap. */
    Found find(CallQuotas.Caller caller, String runId) {
        boolean ended = current(caller, runId).status().isTerminal();
        return new Found(runs.find(runId).orElseThrow(ApiError::noSuchRun), ended);
    }

    /** Returns the page as JSON. */
    byte[] list(CallQuotas.Caller caller, RunQuery query) {
        if (!query.owner().map(caller.owner()::equals).orElse(true)) {
            return RunPage.of(List.of(), null).toJson().getBytes(UTF_8);
        }
        try {
            return inTurn(
                    () -> runs.list(query.withOwner(caller.owner())).toJson().getBytes(UTF_8));
        } catch (IllegalArgumentException e) {
            if (query.cursor().isEmpty()) {
                throw e;
            }
            throw ApiError.INVALID_CURSOR.because("That is not a cursor. Pass the nextCursor of the page before.");
        }
    }

    /** Returns a page of the run's transcript as JSON. */
    byte[] transcript(CallQuotas.Caller caller, String runId, long afterNumber) {
        RunHandle run = find(caller, runId).handle();
        return inTurn(() -> run.transcript(afterNumber).stream()
                .map(TranscriptEntry::toJson)
                .collect(Collectors.joining(",", "{\"entries\":[", "]}"))
                .getBytes(UTF_8));
    }

    /** Asks for the future of a run that the caller is known to own, which loads the result if there is one. */
    CompletableFuture<RunResult> result(RunHandle run) {
        return inTurn(run::result);
    }

    /** Works with a run while it is this caller's turn to hold a result, which the work must then let go. */
    <T> T read(CallQuotas.Caller caller, String runId, Function<RunHandle, T> work) {
        return inTurn(() -> runs.find(runId)
                        .filter(run -> run.current().owner().equals(caller.owner()))
                        .map(work))
                .orElseThrow(ApiError::noSuchRun);
    }

    private <T> T inTurn(Supplier<T> load) {
        try {
            if (!loading.tryAcquire(maxWait.toNanos(), TimeUnit.NANOSECONDS)) {
                throw ApiError.UNAVAILABLE.because("The store is too slow to answer. Try again shortly.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ApiError.stopping();
        }
        try {
            return load.get();
        } finally {
            loading.release();
        }
    }

    record Found(RunHandle handle, boolean ended) {}
}
