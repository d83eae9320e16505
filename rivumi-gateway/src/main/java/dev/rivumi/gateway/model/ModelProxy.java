package dev.rivumi.gateway.model;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.gateway.Ledger;
import dev.rivumi.gateway.dialect.ApiDialect;
import dev.rivumi.gateway.dialect.CheckedRequest;
import dev.rivumi.gateway.dialect.ErrorBodies;
import dev.rivumi.gateway.dialect.KeyFilter;
import dev.rivumi.gateway.dialect.TokenCharge;
import dev.rivumi.gateway.http.AttemptId;
import dev.rivumi.gateway.http.ClientExchange;
import dev.rivumi.gateway.http.LimitValues;
import dev.rivumi.gateway.http.Refusal;
import dev.rivumi.gateway.http.UpstreamClients;
import dev.rivumi.gateway.transcript.CallCopy;
import dev.rivumi.gateway.transcript.Transcriber;
import dev.rivumi.token.RunClaims;
import dev.rivumi.token.TokenRefusedException;
import dev.rivumi.token.TokenVerifier;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/** Decides whether a request below {@code /v1} may go to the provider, and hands it to a {@link ModelCall} if so. */
public final class ModelProxy {
    private static final String BEARER = "Bearer ";
    /** Agent CLIs try these and do without, so refusing them is not news. */
    private static final Set<String> OPTIONAL_PATHS = Set.of("/v1/models", "/v1/messages/count_tokens");

    /** The entrance that a request came through. A request on the TCP port has none. */
    public record Origin(ActiveAttempt activity, boolean reachesModel) {}

    private final List<OfferedModel> models;
    private final TokenVerifier verifier;
    private final Ledger ledger;
    private final ActiveAttempts activities;
    private final ProviderCalls calls;
    private final LimitValues limits;
    private final RequestMemory memory;
    private final Transcriber transcriber;

    public ModelProxy(
            List<OfferedModel> models,
            TokenVerifier verifier,
            Ledger ledger,
            ActiveAttempts activities,
            UpstreamClients upstream,
            Transcriber transcriber,
            LimitValues limits) {
        this.models = models;
        this.verifier = verifier;
        this.ledger = ledger;
        this.activities = activities;
        this.calls = new ProviderCalls(upstream.services());
        this.limits = limits;
        this.transcriber = transcriber;
        this.memory = new RequestMemory(limits.maxRequestBytes());
    }

    public void serve(ClientExchange exchange, @Nullable Origin entrance) throws IOException {

        RunClaims claims;
        try {
            claims = authenticate(exchange, entrance);
        } catch (Refusal refusal) {
            if (entrance != null) {
                report(exchange, entrance.activity(), refusal);
            }
            refuse(exchange, refusal);
            return;
        }
        CallCopy.Caller caller = new CallCopy.Caller(claims.runId(), claims.attempt(), tokenOf(exchange));
        Optional<CallCopy> copy =
                ApiDialect.at(exchange.path()).flatMap(api -> transcriber.begin(caller, "/v1/" + api.endpoint()));
        copy.ifPresent(exchange::copyTo);
        try (ActiveAttempt activity = activities.enter(new AttemptId(claims.runId(), claims.attempt()))) {
            try {
                forward(exchange, activity, claims.model());
            } catch (Refusal refusal) {
                report(exchange, activity, refusal);
                refuse(exchange, refusal);
            }
        } finally {
            copy.ifPresent(CallCopy::breakOff);
        }
    }

    /** Whether the request carries a token that is good on its socket. */
    public boolean isAuthentic(ClientExchange exchange, @Nullable Origin entrance) {
        try {
            authenticate(exchange, entrance);
            return true;
        } catch (Refusal refusal) {
            return false;
        }
    }

    static void refuse(ClientExchange exchange, Refusal refusal) throws IOException {
        if (!refusal.isTemporary()) {
            exchange.replyHeaders().put("x-should-retry", "false");
        }
        exchange.send(refusal.status(), "application/json", ErrorBodies.of(refusal));
    }

    private static void report(ClientExchange exchange, ActiveAttempt activity, Refusal refusal) {
        if (refusal.code().equals(ErrorBodies.BUDGET_EXHAUSTED)) {
            activity.report(GatewayEvent.Kind.BUDGET_EXHAUSTED, refusal);
        } else if (!OPTIONAL_PATHS.contains(exchange.path())) {
            activity.report(GatewayEvent.Kind.MODEL_REFUSED, refusal);
        }
    }

    private RunClaims authenticate(ClientExchange exchange, @Nullable Origin entrance) throws Refusal {

        if (entrance != null && !entrance.reachesModel()) {
            throw new Refusal(403, "no_model_access", "This sandbox may not call a model; only an agent's may.");
        }
        String token = tokenOf(exchange);
        if (token.isBlank()) {
            throw new Refusal(401, "invalid_token", "Send the run's token as a bearer token or in x-api-key.");
        }
        RunClaims claims;
        try {
            claims = verifier.verify(token).claims();
        } catch (TokenRefusedException e) {
            throw new Refusal(401, "invalid_token", String.valueOf(e.getMessage()));
        }
        if (entrance != null
                && !entrance.activity().attempt().equals(new AttemptId(claims.runId(), claims.attempt()))) {
            throw new Refusal(401, "invalid_token", "The token belongs to another run or attempt.");
        }
        return claims;
    }

    private static String tokenOf(ClientExchange exchange) {
        String authorization = exchange.header("Authorization");
        String token = authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? authorization.substring(BEARER.length())
                : exchange.header("x-api-key");
        return token.strip();
    }

    private void forward(ClientExchange exchange, ActiveAttempt activity, String modelName) throws IOException {
        ApiDialect dialect = dialectOf(exchange);
        OfferedModel model = modelOf(modelName, dialect);
        try (ActiveAttempt.Call call = activity.beginCall(exchange.socket(), limits.maxConnectionsPerRun());
                RequestMemory.Lease lease = memory.lease(activity.attempt())) {
            ProviderRequest providerRequest = new ProviderRequest(exchange, model, dialect, limits.idleTimeout());
            Buffer body = readBody(exchange, lease);
            CheckedRequest request = lease.parse(() -> new CheckedRequest(dialect, body, model.rules()));
            CallBudget budget = new CallBudget(ledger, activity, request, model);
            exchange.socket().startWatching();
            budget.reserve(exchange.socket(), limits.idleTimeout());
            call.markGranted();
            String key = keyOf(model, budget);
            transcriber.hide(key);
            KeyFilter keyFilter = request.newKeyFilter(key, providerRequest.headers());
            new ModelCall(exchange, activity, budget, request, keyFilter, limits)
                    .run(providerRequest, calls, key, lease);
        }
    }

    /** Asked only after the reservation, so that a run can make the operator's key store work no more than its budget. */
    private static String keyOf(OfferedModel model, CallBudget budget) throws Refusal {
        try {
            return model.key().get();
        } catch (IllegalArgumentException e) {
            Refusal refusal = new Refusal(503, "key_unavailable", String.valueOf(e.getMessage()));
            budget.settle(TokenCharge.NONE, refusal.text());
            throw refusal;
        }
    }

    private static ApiDialect dialectOf(ClientExchange exchange) throws Refusal {
        ApiDialect dialect = ApiDialect.at(exchange.path())
                .orElseThrow(() -> new Refusal(
                        404,
                        "unknown_endpoint",
                        "The gateway does not serve " + Refusal.quote(exchange.path())
                                + ", only /v1/chat/completions, /v1/responses and /v1/messages."));
        if (!exchange.method().equals("POST")) {
            // On a 426, Codex gives up its WebSocket at once.
            int status = exchange.header("Upgrade").isEmpty() ? 405 : 426;
            exchange.replyHeaders().put("Allow", "POST");
            throw new Refusal(status, "method_not_allowed", "Call the model with an HTTP POST.");
        }
        return dialect;
    }

    private OfferedModel modelOf(String name, ApiDialect dialect) throws Refusal {
        List<OfferedModel> named = models.stream()
                .filter(model -> model.model().name().equals(name))
                .toList();
        String remedy = named.isEmpty()
                ? "The operator can list it with Gateway.Builder.model."
                : "It speaks the " + named.get(0).api() + " API; use an agent that does.";
        return named.stream()
                .filter(model -> model.api() == dialect.api())
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        403,
                        "model_not_allowed",
                        "The model " + Refusal.quote(name) + " is not offered at /v1/" + dialect.endpoint() + ". "
                                + remedy));
    }

    private Buffer readBody(ClientExchange exchange, RequestMemory.Lease lease) throws IOException {
        lease.requireFits(exchange.bodyLength());
        Deadline deadline = Deadline.after(limits.idleTimeout());
        Buffer body = new Buffer();
        while (exchange.read(body) >= 0) {
            lease.growTo(body.size());
            if (deadline.passed()) {
                throw new Refusal(408, "request_too_slow", "The request's body took too long to arrive.");
            }
        }
        return body;
    }
}
