package dev.rivumi.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.LoggableFailure;
import dev.rivumi.jetty.http.HttpHeader;
import dev.rivumi.jetty.http.HttpStatus;
import dev.rivumi.jetty.io.Content;
import dev.rivumi.jetty.server.Handler;
import dev.rivumi.jetty.server.Request;
import dev.rivumi.jetty.server.Response;
import dev.rivumi.jetty.util.Callback;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.run.Runs;
import dev.rivumi.run.UntrustedText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes each call from its path to its answer: route, key, admission, endpoint. Whatever fails becomes a refusal. */
final class ApiRouter extends Handler.Abstract {
    private static final Logger LOG = LoggerFactory.getLogger(ApiRouter.class);
    private static final Pattern RUN = Pattern.compile("/v1/runs/([^/]+)(|/events|/patch|/transcript|/kept|/cancel)");

    private interface Endpoint {
        void answer(CallQuotas.Caller caller) throws IOException;
    }

    private final BearerKeys keys;
    private final ServerLimits limits;
    private final UnadmittedConnections unadmitted;
    private final GracefulShutdown shutdown;
    private final CallQuotas quotas;
    private final HealthEndpoints health;
    private final ContentEndpoints contents;
    private final SubmitEndpoint submissions;
    private final RunEndpoints results;
    private final KeptFileEndpoint keptFiles;
    private final EventsEndpoint events;
    private final Map<String, String> documents =
            Map.of("/openapi.json", openApi(), "/request.schema.json", RequestValidator.jsonSchema());

    ApiRouter(
            Runs runs,
            BearerKeys keys,
            ServerLimits limits,
            UnadmittedConnections unadmitted,
            GracefulShutdown shutdown) {
        this.keys = keys;
        this.limits = limits;
        this.unadmitted = unadmitted;
        this.shutdown = shutdown;
        OwnedRuns owned = new OwnedRuns(runs, limits);
        quotas = new CallQuotas(limits, keys.ownerCount());
        health = new HealthEndpoints(runs);
        results = new RunEndpoints(owned, shutdown);
        keptFiles = new KeptFileEndpoint(owned);
        contents = new ContentEndpoints(runs);
        submissions = new SubmitEndpoint(runs, contents, results, limits);
        events = new EventsEndpoint(owned, shutdown, limits.heartbeat());
    }

    /** Answers what Jetty refuses before any handler sees it. Its own message may quote a header, so it is left out. */
    static boolean answerJettyError(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        RequestRefusedException refusal = switch (status) {
            case HttpStatus.INTERNAL_SERVER_ERROR_500 -> ApiError.internalError();
            case HttpStatus.SERVICE_UNAVAILABLE_503 -> ApiError.stopping();
            default ->
                ApiError.INVALID_HTTP.because(HttpStatus.getMessage(status)
                        + ". Send well-formed HTTP/1.1 with at most 16 KiB of address and headers.");
        };
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, ApiExchange.JSON);
        Content.Sink.write(response, true, refusal.toJson(), callback);
        return true;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        ApiExchange exchange = new ApiExchange(request, response, limits);
        shutdown.callStarted();
        try {
            answer(exchange);
            exchange.finish(callback);
        } catch (IOException e) {
            exchange.abort(callback, e);
        } finally {
            shutdown.callEnded();
        }
        return true;
    }

    private void answer(ApiExchange exchange) throws IOException {
        try {
            route(exchange);
        } catch (RequestRefusedException refusal) {
            exchange.refuse(refusal);
        } catch (NoSuchElementException deleted) {
            exchange.refuse(ApiError.noSuchRun());
        } catch (CancellationException interrupted) {
            exchange.refuse(ApiError.stopping());
        } catch (OutOfMemoryError e) {
            LOG.error("The heap ran out in a call to {}. Raise -Xmx.", UntrustedText.line(exchange.path(), 200));
            exchange.refuse(ApiError.UNAVAILABLE.because("The server is short of memory. Try again shortly."));
        } catch (RuntimeException e) {
            LOG.error("A call to {} failed.", UntrustedText.line(exchange.path(), 200), LoggableFailure.of(e));
            exchange.refuse(ApiError.internalError());
        }
    }

    private void route(ApiExchange exchange) throws IOException {
        String path = exchange.path();
        Matcher run = RUN.matcher(path);
        String document = documents.get(path);
        if (path.equals("/healthz")) {
            exchange.allow("GET", "HEAD");
            health.answerHealth(exchange);
        } else if (path.equals("/livez")) {
            exchange.allow("GET", "HEAD");
            HealthEndpoints.answerAlive(exchange);
        } else if (document != null) {
            exchange.allow("GET");
            exchange.sendJson(HttpStatus.OK_200, document);
        } else if (path.equals("/v1/runs")) {
            exchange.allow("GET", "POST");
            admit(
                    exchange,
                    exchange.method().equals("GET")
                            ? caller -> results.list(exchange, caller)
                            : caller -> submissions.submit(exchange, caller));
        } else if (path.equals("/v1/contents")) {
            exchange.allow("POST");
            admit(exchange, caller -> contents.add(exchange, caller));
        } else if (path.equals("/v1/contents/missing")) {
            exchange.allow("POST");
            admit(exchange, caller -> contents.listMissing(exchange, caller));
        } else if (run.matches()) {
            exchange.allow(run.group(2).equals("/cancel") ? "POST" : "GET");
            admit(exchange, ofRun(exchange, run.group(1), run.group(2)));
        } else {
            throw ApiError.NOT_FOUND.because("There is nothing at this path. /openapi.json lists what there is.");
        }
    }

    private Endpoint ofRun(ApiExchange exchange, String runId, String part) {
        return switch (part) {
            case "/events" -> caller -> events.stream(exchange, caller, runId);
            case "/patch" -> caller -> results.patch(exchange, caller, runId);
            case "/kept" -> caller -> keptFiles.send(exchange, caller, runId);
            case "/transcript" -> caller -> results.transcript(exchange, caller, runId);
            case "/cancel" -> caller -> results.cancel(exchange, caller, runId);
            default -> caller -> results.get(exchange, caller, runId);
        };
    }

    private void admit(ApiExchange exchange, Endpoint endpoint) throws IOException {
        try (CallQuotas.Caller caller = quotas.admit(keys.authenticate(exchange.headers("Authorization")))) {
            unadmitted.leave(exchange.connection());
            try {
                endpoint.answer(caller);
            } finally {
                unadmitted.enter(exchange.connection());
            }
        }
    }

    private static String openApi() {
        try (InputStream in = ApiRouter.class.getResourceAsStream("openapi.json")) {
            return new String(Objects.requireNonNull(in, "openapi.json").readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
