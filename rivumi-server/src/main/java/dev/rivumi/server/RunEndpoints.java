package dev.rivumi.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.jetty.http.HttpStatus;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The calls that read runs, wait for them and cancel them. */
record RunEndpoints(OwnedRuns runs, GracefulShutdown shutdown) {
    /** Without its content, which is streamed from a temporary file. */
    private static final long BYTES_PER_CHANGE = 512;

    private static final String LABEL = "label.";
    private static final int MAX_LABELS = 32;
    private static final int MAX_PAGE = 1_000;
    private static final long CLIENT_CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

    static void send(ApiExchange exchange, int status, RunResult result) throws IOException {
        exchange.begin(status, ApiExchange.JSON);
        OutputStream out = exchange.output();
        result.writeJson(out);
        out.flush();
    }

    /** Returns about how many bytes of heap it holds. */
    static long weigh(RunResult result) {
        long characters = (long) result.patch().length()
                + result.answer().length()
                + result.checks().stream()
                        .mapToLong(check -> check.output().length())
                        .sum()
                + result.agent()
                        .map(agent -> agent.stdout().length() + agent.stderr().length())
                        .orElse(0);
        return 2 * characters
                + BYTES_PER_CHANGE
                        * (result.changes().files().size() + result.keptFiles().size());
    }

    void get(ApiExchange exchange, CallQuotas.Caller caller, String runId) throws IOException {
        Duration maxWait =
                exchange.parameters(QueryParameters.WAIT_MILLIS).maxWait().orElse(Duration.ZERO);
        RunResult result = runs.current(caller, runId);
        if (!result.status().isTerminal() && !maxWait.isZero()) {
            result = await(exchange, caller, runs.find(caller, runId).handle(), maxWait.toNanos())
                    .orElseGet(() -> runs.current(caller, runId));
        }
        caller.hold(weigh(result));
        send(exchange, HttpStatus.OK_200, result);
    }

    void patch(ApiExchange exchange, CallQuotas.Caller caller, String runId) throws IOException {
        exchange.parameters();
        byte[] patch = requireEnded(runs.current(caller, runId)).patch().getBytes(UTF_8);
        caller.hold(patch.length);
        exchange.send(HttpStatus.OK_200, "text/x-diff; charset=utf-8", patch);
    }

    void transcript(ApiExchange exchange, CallQuotas.Caller caller, String runId) throws IOException {
        long after =
                exchange.parameters("after").number("after", 0, Long.MAX_VALUE).orElse(0L);
        byte[] page = runs.transcript(caller, runId, after);
        caller.hold(page.length);
        exchange.send(HttpStatus.OK_200, ApiExchange.JSON, page);
    }

    void cancel(ApiExchange exchange, CallQuotas.Caller caller, String runId) throws IOException {
        exchange.parameters();
        RunHandle run = runs.find(caller, runId).handle();
        run.cancel();
        exchange.accept(run.id());
    }

    void list(ApiExchange exchange, CallQuotas.Caller caller) throws IOException {
        byte[] page = runs.list(caller, query(exchange.parameters("status", LABEL, "owner", "limit", "cursor")));
        caller.hold(page.length);
        exchange.send(HttpStatus.OK_200, ApiExchange.JSON, page);
    }

    /** Waits, as a watcher, for the terminal result. Returns nothing if the time passes or the client leaves first. */
    Optional<RunResult> await(ApiExchange exchange, CallQuotas.Caller caller, RunHandle run, long maxNanos)
            throws IOException {
        caller.beginWatch();
        Deadline deadline = Deadline.after(Duration.ofNanos(maxNanos));
        CompletableFuture<RunResult> future = runs.result(run);
        try {
            while (!future.isDone()) {
                long left = deadline.remainingNanos();
                if (left <= 0) {
                    return Optional.empty();
                }
                boolean ended = shutdown.interruptibly(() -> endsWithin(future, Math.min(left, CLIENT_CHECK_NANOS)));
                if (!ended && exchange.clientLeft()) {
                    return Optional.empty();
                }
            }
            return Optional.of(future.join());
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            future.cancel(false);
        }
    }

    private static boolean endsWithin(CompletableFuture<RunResult> future, long nanos) {
        try {
            future.get(nanos, TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException | TimeoutException e) {
            return future.isDone();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return future.isDone();
        }
    }

    /** An empty answer would read as "nothing changed", so a run that has not ended is refused. */
    static RunResult requireEnded(RunResult run) {
        if (!run.status().isTerminal()) {
            throw ApiError.RUN_NOT_FINISHED.because(
                    "The run is " + run.status().id() + ". Ask again once it has ended.");
        }
        return run;
    }

    private static RunQuery query(QueryParameters given) {
        List<String> statuses =
                Arrays.stream(RunStatus.values()).map(RunStatus::id).toList();
        Map<String, String> labels = given.under(LABEL);
        if (labels.size() > MAX_LABELS) {
            throw QueryParameters.invalid(LABEL, "may be given for at most " + MAX_LABELS + " labels");
        }
        RunQuery query = RunQuery.all();
        query = given.oneOf("status", statuses)
                .map(RunStatus::fromId)
                .map(query::withStatus)
                .orElse(query);
        query = given.number("limit", 1, MAX_PAGE)
                .map(Long::intValue)
                .map(query::withLimit)
                .orElse(query);
        query = given.text("owner").map(query::withOwner).orElse(query);
        query = given.text("cursor").map(query::withCursor).orElse(query);
        for (Map.Entry<String, String> label : labels.entrySet()) {
            query = query.withLabel(label.getKey(), label.getValue());
        }
        return query;
    }
}
