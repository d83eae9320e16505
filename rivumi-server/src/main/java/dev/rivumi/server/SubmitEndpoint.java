package dev.rivumi.server;

import dev.rivumi.core.internal.ServerHooks;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.jetty.http.HttpStatus;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.Runs;
import dev.rivumi.run.SubmitOptions;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** {@code POST /v1/runs}. All that the headers can refuse is refused before the body is asked for. */
record SubmitEndpoint(Runs runs, ContentEndpoints contents, RunEndpoints results, ServerLimits limits) {
    private static final String IDEMPOTENCY_KEY = "Idempotency-Key";

    void submit(ApiExchange exchange, CallQuotas.Caller caller) throws IOException {
        boolean wait = exchange.parameters("wait")
                .oneOf("wait", List.of("true", "false"))
                .map(Boolean::parseBoolean)
                .orElse(false);
        SubmitOptions options = options(exchange, caller);
        checkBody(exchange);
        if (wait) {
            caller.reserveWatch();
        }
        // The request is in no variable, so a waiter does not keep its files in the heap.
        RunHandle run = runs.submit(read(exchange, caller), options);
        Optional<RunResult> result = wait ? await(exchange, caller, run) : Optional.empty();
        if (result.isEmpty()) {
            exchange.accept(run.id());
            return;
        }
        boolean unclean = result.get().reason().equals(Optional.of(RunReason.CLEANUP_FAILED));
        exchange.setHeader("Location", "/v1/runs/" + run.id());
        RunEndpoints.send(exchange, unclean ? HttpStatus.INTERNAL_SERVER_ERROR_500 : HttpStatus.OK_200, result.get());
    }

    private RunRequest read(ApiExchange exchange, CallQuotas.Caller caller) {
        ServerHooks server = new ServerHooks() {
            @Override
            public Map<Digest, Content> find(Collection<Digest> digests) {
                return contents.find(caller, digests);
            }

            @Override
            public void hold(long heapBytes) {
                caller.receive(heapBytes);
            }
        };
        try {
            return runs.validator().parse(exchange.upload().meteredBy(caller::spool), server);
        } catch (IOException e) {
            throw ApiError.cannotSpool(e);
        }
    }

    /** The run is stored by now. A refusal would invite a second one, so a wait that fails ends in a plain 202. */
    private Optional<RunResult> await(ApiExchange exchange, CallQuotas.Caller caller, RunHandle run)
            throws IOException {
        try {
            Optional<RunResult> result = results.await(exchange, caller, run, Long.MAX_VALUE);
            result.ifPresent(ended -> caller.hold(RunEndpoints.weigh(ended)));
            return result;
        } catch (RequestRefusedException | CancellationException | NoSuchElementException e) {
            return Optional.empty();
        }
    }

    private void checkBody(ApiExchange exchange) {
        exchange.requireBodyOf(ApiExchange.JSON);
        if (exchange.upload().length() > limits.maxRequestBytes()) {
            throw ApiError.REQUEST_TOO_LARGE.because("The request has "
                    + exchange.upload().length() + " bytes, and the most is " + limits.maxRequestBytes()
                    + ". Upload the content first, at /v1/contents, or send fewer files.");
        }
    }

    private static SubmitOptions options(ApiExchange exchange, CallQuotas.Caller caller) {
        SubmitOptions options = SubmitOptions.defaults().withOwner(caller.owner());
        try {
            return exchange.header(IDEMPOTENCY_KEY)
                    .map(options::withIdempotencyKey)
                    .orElse(options);
        } catch (IllegalArgumentException e) {
            throw QueryParameters.invalid(IDEMPOTENCY_KEY, "must be 1 to 255 printable ASCII characters");
        }
    }
}
