package dev.rivumi.agent.model;

import dev.rivumi.agent.json.Json;
import dev.rivumi.agent.model.ModelException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The gateway, through {@link HttpURLConnection}: the JDK's newer client takes several times as long to start. */
public final class Endpoint {
    private static final int MAX_REPLY_BYTES = 8 << 20;
    private static final int CONNECT_MILLIS = 30_000;
    private static final Pattern SECONDS = Pattern.compile("\\d{1,6}");
    private static final Pattern TOO_LONG = Pattern.compile(
            "context[ _](length|size|window|limit)|(prompt|input) is too long|request_too_large",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern OUT_OF_MONEY = Pattern.compile("billing_error|insufficient_quota");

    private final String baseUrl;
    private final String token;
    private final Instant deadline;

    public Endpoint(String baseUrl, String token, Instant deadline) {
        this.baseUrl = baseUrl;
        this.token = token;
        this.deadline = deadline;
    }

    Json post(String path, Map<String, String> headers, Json request) throws ModelException {
        try {
            // No proxy and no redirect, so that the token goes to the gateway and nowhere else.
            HttpURLConnection http =
                    (HttpURLConnection) URI.create(baseUrl + path).toURL().openConnection(Proxy.NO_PROXY);
            http.setInstanceFollowRedirects(false);
            try {
                headers.forEach(http::setRequestProperty);
                send(http, request.toBytes());
                return receive(http);
            } finally {
                http.disconnect();
            }
        } catch (HttpRetryException e) {
            throw new ModelException(Kind.FINAL, "The model call was refused with status " + e.responseCode() + ".");
        } catch (IOException e) {
            throw new ModelException(Kind.TRANSIENT, "The model call broke off: " + e.getMessage());
        }
    }

    private void send(HttpURLConnection http, byte[] body) throws IOException {
        long millisLeft = Duration.between(Instant.now(), deadline).toMillis();
        http.setConnectTimeout(CONNECT_MILLIS);
        http.setReadTimeout((int) Math.max(1, Math.min(millisLeft, Integer.MAX_VALUE)));
        http.setRequestProperty("Authorization", "Bearer " + token);
        http.setRequestProperty("Content-Type", "application/json");
        http.setRequestProperty("Accept", "application/json");
        http.setRequestProperty("Connection", "close");
        http.setDoOutput(true);
        // Otherwise the JDK sends a failed POST again by itself, which would spend the budget unseen.
        http.setFixedLengthStreamingMode(body.length);
        try (OutputStream out = http.getOutputStream()) {
            out.write(body);
        }
    }

    private static Json receive(HttpURLConnection http) throws IOException, ModelException {
        int status = http.getResponseCode();
        Json body = read(status < 400 ? http.getInputStream() : http.getErrorStream());
        Json error = body.get("error");
        if (status == 200 && body.isObject() && error.isNull()) {
            return body;
        }
        String detail = error.isObject() ? error.get("message").text() : error.text();
        throw new ModelException(
                kind(status, body.toString(), http.getHeaderField("x-should-retry")),
                "The model call failed with status " + status + (detail.isEmpty() ? "." : ": " + detail),
                retryAfter(http.getHeaderField("retry-after")));
    }

    private static Json read(@Nullable InputStream stream) throws IOException, ModelException {
        if (stream == null) {
            return Json.NULL;
        }
        try (stream) {
            byte[] bytes = stream.readNBytes(MAX_REPLY_BYTES + 1);
            if (bytes.length > MAX_REPLY_BYTES) {
                throw new ModelException(Kind.FINAL, "The model's reply is longer than " + MAX_REPLY_BYTES + " bytes.");
            }
            return Json.parseOrNull(bytes);
        }
    }

    private static Kind kind(int status, String body, @Nullable String shouldRetry) {
        if (OUT_OF_MONEY.matcher(body).find()) {
            return Kind.FINAL;
        }
        if (status == 413 || (status == 400 && TOO_LONG.matcher(body).find())) {
            return Kind.PROMPT_TOO_LONG;
        }
        if (shouldRetry != null) {
            return shouldRetry.equals("true") ? Kind.TRANSIENT : Kind.FINAL;
        }
        boolean garbled = status == 200;
        return garbled || status == 408 || status == 409 || status == 429 || status >= 500
                ? Kind.TRANSIENT
                : Kind.FINAL;
    }

    private static Duration retryAfter(@Nullable String header) {
        return header != null && SECONDS.matcher(header).matches()
                ? Duration.ofSeconds(Long.parseLong(header))
                : Duration.ZERO;
    }
}
