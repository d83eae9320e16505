package dev.rivumi.gateway.model;

import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.dialect.ApiDialect;
import dev.rivumi.gateway.http.ClientExchange;
import dev.rivumi.gateway.http.ClientSocket;
import dev.rivumi.gateway.http.Refusal;
import dev.rivumi.gateway.secrets.SecretPlaceholders;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import okhttp3.Call;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;
import okio.BufferedSink;

/** The request that goes to the provider. Of the agent's URL and headers it has only what is listed here. */
final class ProviderRequest {
    private static final MediaType JSON = MediaType.get("application/json");
    private static final Pattern PLAIN_VALUE = Pattern.compile("[A-Za-z0-9 ,._-]{1,2048}");
    private static final String ANTHROPIC_VERSION = "anthropic-version";
    private static final List<String> ANTHROPIC_HEADERS = List.of(ANTHROPIC_VERSION, "anthropic-beta");
    private static final List<String> OPENAI_HEADERS = List.of("x-openai-internal-codex-responses-lite");

    private static final String IDLE_TIMEOUT_HEADER = "x-rivumi-idle-timeout-ms";
    private static final Pattern MILLIS = Pattern.compile("[1-9]\\d{0,9}");

    private final ClientSocket client;
    private final Duration idleTimeout;
    private final OfferedModel model;
    private final HttpUrl url;
    private final Headers.Builder headers = new Headers.Builder().add("User-Agent", "rivumi-gateway");
    private volatile boolean sent;

    ProviderRequest(ClientExchange exchange, OfferedModel model, ApiDialect dialect, Duration longestSilence)
            throws Refusal {
        this.client = exchange.socket();
        String asked = exchange.header(IDLE_TIMEOUT_HEADER);
        this.idleTimeout = MILLIS.matcher(asked).matches()
                ? Duration.ofMillis(Math.min(Long.parseLong(asked), longestSilence.toMillis()))
                : longestSilence;
        this.model = model;
        boolean anthropic = model.api() == Model.Api.ANTHROPIC;
        HttpUrl endpoint = model.endpoint(dialect.endpoint());
        boolean beta = anthropic && "beta=true".equals(exchange.query());
        url = beta ? endpoint.newBuilder().addQueryParameter("beta", "true").build() : endpoint;
        if (anthropic) {
            headers.set(ANTHROPIC_VERSION, "2023-06-01");
        }
        for (String name : anthropic ? ANTHROPIC_HEADERS : OPENAI_HEADERS) {
            String value = String.join(",", exchange.request().getHeaders().getValuesList(name));
            if (PLAIN_VALUE.matcher(value).matches()) {
                headers.set(name, value);
            } else if (!value.isEmpty()) {
                throw Refusal.invalid("The header " + name + " must be a list of plain names.");
            }
        }
    }

    /** Returns a client on which nothing, not even one of the host's interceptors, can send a request again. */
    static OkHttpClient sendingOnce(OkHttpClient client) {
        return client.newBuilder()
                .addInterceptor(chain -> chain.withReadTimeout(
                                (int) of(chain).idleTimeout.toMillis(), TimeUnit.MILLISECONDS)
                        .proceed(chain.request()))
                .addNetworkInterceptor(ProviderRequest::sendOnce)
                .build();
    }

    /** Whether any of the request may have left this host. */
    boolean wasSent() {
        return sent;
    }

    OfferedModel model() {
        return model;
    }

    /** The headers as a text. Until it is sent they hold only what the agent gave. */
    String headers() {
        return headers.build().toString();
    }

    /** Says that the provider has been silent for too long, and which one it is. */
    String silence() {
        return url.host() + " was silent for " + (idleTimeout.toMillis() + 999) / 1_000 + " s, so the call timed out.";
    }

    /** Sends {@code body} once, consuming it, and runs {@code onSent} when it has left. */
    Response send(OkHttpClient http, String key, Buffer body, Runnable onSent) throws IOException {
        sent = false;
        Call call = http.newCall(build(key, body, onSent));
        client.cancelOnClose(call::cancel);
        return call.execute();
    }

    private Request build(String key, Buffer body, Runnable onSent) {
        SecretPlaceholders placeholders = new SecretPlaceholders();
        String placeholder = placeholders.of(key);
        if (model.api() == Model.Api.ANTHROPIC) {
            headers.set("x-api-key", placeholder);
        } else if (model.provider().takesApiKeyHeader() && !key.startsWith("eyJ")) {
            headers.set("api-key", placeholder); // Azure takes only Entra's JWTs as bearer tokens on its older routes.
        } else {
            headers.set("Authorization", "Bearer " + placeholder);
        }
        return new Request.Builder()
                .url(placeholders.in(url))
                .headers(headers.build())
                .post(new OneShotBody(body, onSent))
                .tag(ProviderRequest.class, this)
                .tag(SecretPlaceholders.class, placeholders)
                .build();
    }

    private static ProviderRequest of(Interceptor.Chain chain) {
        return Objects.requireNonNull(chain.call().request().tag(ProviderRequest.class));
    }

    private static Response sendOnce(Interceptor.Chain chain) throws IOException {
        ProviderRequest request = of(chain);
        if (request.sent) {
            throw new IOException("A model call is sent only once.");
        }
        request.sent = true;
        return chain.proceed(chain.request());
    }

    /** Being one-shot is what keeps OkHttp from resending after a 503 or 421, whatever its settings. */
    private static final class OneShotBody extends RequestBody {
        private final Buffer bytes;
        private final long length;
        private final Runnable onSent;

        OneShotBody(Buffer bytes, Runnable onSent) {
            this.bytes = bytes;
            this.length = bytes.size();
            this.onSent = onSent;
        }

        @Override
        public MediaType contentType() {
            return JSON;
        }

        @Override
        public long contentLength() {
            return length;
        }

        @Override
        public boolean isOneShot() {
            return true;
        }

        @Override
        public void writeTo(BufferedSink sink) throws IOException {
            sink.write(bytes, bytes.size());
            onSent.run();
        }
    }
}
