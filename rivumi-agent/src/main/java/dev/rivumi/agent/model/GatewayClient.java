package dev.rivumi.agent.model;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.ModelException.Kind;
import dev.rivumi.agent.model.WireFormat.Assembly;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The gateway, through {@link HttpURLConnection}: the JDK's newer client takes several times as long to start. */
public final class GatewayClient {
    private static final int CONNECT_MILLIS = 30_000;
    private static final Pattern NUMBER = Pattern.compile("\\d{1,9}(\\.\\d+)?");

    private final String baseUrl;
    private final String token;
    private final Supplier<Instant> deadline;
    private final ProviderSilenceLimit silence;

    public GatewayClient(String baseUrl, String token, Supplier<Instant> deadline) {
        this.baseUrl = baseUrl;
        this.token = token;
        this.deadline = deadline;
        this.silence = new ProviderSilenceLimit(deadline);
    }

    /** Returns the whole reply, whether or not it came as a stream. */
    JsonValue post(String path, JsonValue request, Assembly assembly) throws ModelException {
        try {
            // No proxy and no redirect, so that the token goes to the gateway and nowhere else.
            HttpURLConnection http =
                    (HttpURLConnection) URI.create(baseUrl + path).toURL().openConnection(Proxy.NO_PROXY);
            http.setInstanceFollowRedirects(false);
            try {
                send(http, request.toBytes());
                JsonValue reply = receive(http, assembly);
                silence.onReply();
                return reply;
            } finally {
                http.disconnect();
            }
        } catch (HttpRetryException e) {
            throw new ModelException(Kind.FINAL, "The model call was refused with status " + e.responseCode() + ".");
        } catch (IOException e) {
            throw ProviderErrors.broken("The model call broke off: " + e.getMessage());
        }
    }

    private void send(HttpURLConnection http, byte[] body) throws IOException {
        long millisLeft = Duration.between(Instant.now(), deadline.get()).toMillis();
        http.setConnectTimeout(CONNECT_MILLIS);
        http.setReadTimeout((int) Math.max(1, Math.min(millisLeft, Integer.MAX_VALUE)));
        // The gateway does the cutting, so that its record blames the provider and not an agent that hung up.
        http.setRequestProperty("x-rivumi-idle-timeout-ms", Long.toString(silence.millisForNextCall()));
        http.setRequestProperty("Authorization", "Bearer " + token);
        http.setRequestProperty("Content-Type", "application/json");
        http.setRequestProperty("Accept", "application/json, text/event-stream");
        http.setRequestProperty("Connection", "close");
        http.setDoOutput(true);
        // Otherwise the JDK sends a failed POST again by itself, which would spend the budget unseen.
        http.setFixedLengthStreamingMode(body.length);
        try (OutputStream out = http.getOutputStream()) {
            out.write(body);
        }
    }

    private static JsonValue receive(HttpURLConnection http, Assembly assembly) throws IOException, ModelException {
        int status = http.getResponseCode();
        if (status != 200) {
            JsonValue error = ReplyBodies.read(http.getErrorStream());
            throw ProviderErrors.ofStatus(status, error, http.getHeaderField("x-should-retry"), retryAfter(http));
        }
        boolean streamed = String.valueOf(http.getContentType()).contains("event-stream");
        JsonValue reply = streamed
                ? ReplyBodies.assemble(http.getInputStream(), assembly)
                : ReplyBodies.read(http.getInputStream());
        ProviderErrors.requireNoError(reply);
        return reply;
    }

    private static Duration retryAfter(HttpURLConnection http) {
        String millis = String.valueOf(http.getHeaderField("retry-after-ms"));
        String seconds = String.valueOf(http.getHeaderField("retry-after"));
        if (NUMBER.matcher(millis).matches()) {
            return Duration.ofMillis((long) Double.parseDouble(millis));
        }
        if (NUMBER.matcher(seconds).matches()) {
            return Duration.ofMillis((long) (Double.parseDouble(seconds) * 1_000));
        }
        return Duration.ofMillis(Math.max(0, http.getHeaderFieldDate("retry-after", 0) - System.currentTimeMillis()));
    }
}
