package dev.rivumi.gateway.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.gateway.dialect.CheckedRequest;
import dev.rivumi.gateway.dialect.ErrorBodies;
import dev.rivumi.gateway.dialect.KeyFilter;
import dev.rivumi.gateway.dialect.ProviderReply;
import dev.rivumi.gateway.dialect.TokenCharge;
import dev.rivumi.gateway.http.ClientExchange;
import dev.rivumi.gateway.http.LimitValues;
import dev.rivumi.gateway.http.Refusal;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Objects;
import okhttp3.Response;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** A call whose budget is reserved: sends it, relays the reply, and settles before the agent sees the end. */
final class ModelCall {
    private static final int MAX_WHOLE_REPLY_BYTES = 16 << 20;
    private static final int MAX_ERROR_BYTES = 64 << 10;
    private static final int MAX_PEEKED_BYTES = 4 << 10;
    private static final List<String> RELAYED_HEADERS =
            List.of("retry-after", "retry-after-ms", "x-should-retry", "request-id", "x-request-id");

    private final ClientExchange exchange;
    private final ActiveAttempt activity;
    private final CallBudget budget;
    private final CheckedRequest request;
    private final LimitValues limits;
    private final KeyFilter keyFilter;
    private final ProviderReply reply;

    ModelCall(
            ClientExchange exchange,
            ActiveAttempt activity,
            CallBudget budget,
            CheckedRequest request,
            KeyFilter keyFilter,
            LimitValues limits) {
        this.exchange = exchange;
        this.activity = activity;
        this.budget = budget;
        this.request = request;
        this.limits = limits;
        this.keyFilter = keyFilter;
        this.reply = request.newReply(keyFilter);
    }

    void run(ProviderRequest providerRequest, ProviderCalls calls, String key, RequestMemory.Lease memory)
            throws IOException {
        try (Response response = calls.send(providerRequest, key, request, budget.cap(), memory)) {
            relay(response);
        } catch (IOException | RuntimeException e) {
            fail(providerRequest, e);
        } finally {
            settle(null);
        }
    }

    private void relay(Response response) throws IOException {
        for (String name : RELAYED_HEADERS) {
            String value = response.header(name);
            if (value != null && keyFilter.allowsInHeader(value)) {
                exchange.replyHeaders().put(name, value);
            }
        }
        String type = Objects.requireNonNullElse(response.header("Content-Type"), "");
        BufferedSource body = response.body().source();
        if (!response.isSuccessful()) {
            relayError(response);
        } else if (type.contains("event-stream") || isMislabelledStream(body)) {
            new EventWriter(exchange, keyFilter)
                    .writeAll(new StreamRelay(body, reply, limits.maxReplyBytes(), this::settleOnReply));
        } else {
            relayWhole(body);
        }
    }

    /** Some compatible servers give every reply the same content type. */
    private boolean isMislabelledStream(BufferedSource source) throws IOException {
        if (!request.isStreamed()) {
            return false;
        }
        // Not the first byte, since some send white space to keep the connection alive.
        for (int at = 0; at < MAX_PEEKED_BYTES && source.request(at + 1L); at++) {
            byte next = source.getBuffer().getByte(at);
            if (next == '{' || next == ':') {
                return next == ':';
            }
        }
        return false;
    }

    private void relayWhole(BufferedSource source) throws IOException {
        long most = Math.min(limits.maxReplyBytes(), MAX_WHOLE_REPLY_BYTES);
        if (source.request(most + 1)) {
            throw new IOException("The reply has more than " + most + " bytes.");
        }
        byte[] body = reply.onBody(source.readUtf8().replaceFirst("^\\uFEFF", ""))
                .orElseThrow(() -> new IOException("The reply is not a JSON object. Check the model's base URL."))
                .getBytes(UTF_8);
        keyFilter.inContent(body);
        settleOnReply();
        exchange.send(200, "application/json", body);
    }

    private void relayError(Response response) throws IOException {
        int status = response.code();
        String said = ErrorBodies.unwrapped(response.peekBody(MAX_ERROR_BYTES).string());
        String body = keyFilter.inError(said);
        if (response.header("retry-after") == null) {
            ErrorBodies.delaySeconds(said)
                    .ifPresent(seconds -> exchange.replyHeaders().put("retry-after", seconds));
        }
        // What a provider says of a key is not for the agent, however well it is masked; nor is where it redirects to.
        boolean redirect = status < 400;
        boolean aboutKey = status == 401 || status == 403 || status == 407;
        String detail = redirect
                ? "It is a redirect, which is never followed. Check the model's base URL."
                : aboutKey ? "Check the API key, and that it may use this model." : ErrorBodies.summary(body);
        Refusal failure = new Refusal(
                redirect ? 502 : status, "provider_failed", "The provider answered " + status + ". " + detail);
        if (status == 429 || status == 503 || status == 529) {
            budget.settleTurnedAway(failure.text());
        } else if (status == 408 || status >= 500) {
            settle(failure.text()); // The provider may have done the work, and billed it.
        } else {
            budget.settle(TokenCharge.NONE, failure.text());
        }
        if (redirect || aboutKey || !body.startsWith("{")) {
            ModelProxy.refuse(exchange, failure);
        } else {
            exchange.send(status, "application/json", body);
        }
    }

    private void fail(ProviderRequest providerRequest, Exception cause) throws IOException {
        boolean clientGone = !exchange.socket().isOpen() || exchange.hasFailed();
        String problem = providerRequest.wasSent() ? "The provider broke off" : "The provider cannot be reached";
        // An unchecked exception may be an interceptor's, and OkHttp's quote the header that it was given.
        String detail = cause instanceof IOException && cause.getMessage() != null
                ? cause.getMessage()
                : cause.getClass().getSimpleName();
        boolean silent = cause instanceof SocketTimeoutException && providerRequest.wasSent();
        Refusal failure = new Refusal(
                cause instanceof InterruptedIOException ? 504 : 502,
                "provider_failed",
                problem + ": " + (silent ? providerRequest.silence() : keyFilter.inText(detail)));
        String blame = clientGone ? null : failure.text();
        if (providerRequest.wasSent()) {
            settle(blame);
        } else {
            budget.settle(TokenCharge.NONE, blame);
        }
        if (clientGone || exchange.hasReplied()) {
            throw exchange.abort();
        }
        exchange.resetReply();
        ModelProxy.refuse(exchange, failure);
    }

    private void settleOnReply() {
        settle(reply.failure().orElse(null));
        if (budget.loweredCap() && reply.reached(budget.cap())) {
            activity.report(GatewayEvent.Kind.BUDGET_EXHAUSTED, budget.exhaustedByCap());
        }
    }

    private void settle(@Nullable String providerFailure) {
        budget.settle(reply.charge(budget.reservedInput(), budget.reservedOutput()), providerFailure);
    }
}
