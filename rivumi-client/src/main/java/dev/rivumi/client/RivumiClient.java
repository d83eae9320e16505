package dev.rivumi.client;

import dev.rivumi.core.internal.LibraryVersions;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunPage;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.Runs;
import dev.rivumi.run.SubmitOptions;
import java.net.URI;
import java.time.Duration;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * {@link Runs} on a server. The key decides whose runs they are, so {@link SubmitOptions#owner()} is ignored.
 * Thread-safe.
 *
 * <p>A call that meets a broken connection, a busy server or a store that is down is {@linkplain Builder#retryFor
 * tried again}, and then throws a {@link RequestRefusedException} with the code {@code unavailable}. A call that is
 * interrupted keeps the flag and throws {@link CancellationException}.
 */
public final class RivumiClient implements Runs {
    /** What can stand as one part of a path. The server has no other ids. */
    private static final Pattern RUN_ID = Pattern.compile("[\\w~-][\\w.~-]{0,254}");

    private final RequestValidator validator;
    private final HttpTransport transport;
    private final ResultWaits waits = new ResultWaits();

    private RivumiClient(RequestValidator validator, HttpTransport transport) {
        this.validator = validator;
        this.transport = transport;
    }

    /**
     * Returns a builder for the server at that address, which may have a path before {@code /v1}.
     *
     * @throws IllegalArgumentException if the address is not plain HTTP or HTTPS, or the key is not one line of text
     */
    public static Builder builder(URI server, String key) {
        return new Builder(server, key);
    }

    /** Returns a validator of sizes and paths. The server decides on checks, models, environments and limits. */
    @Override
    public RequestValidator validator() {
        return validator;
    }

    /**
     * {@inheritDoc}
     *
     * <p>Only the content that the server lacks for this owner is uploaded.
     *
     * <p>Every attempt carries one idempotency key, made up if the options have none, so a retry never starts a second
     * run. If no answer comes at all the run may still have been stored: the refusal then names the key to ask again with.
     */
    @Override
    public RunHandle submit(RunRequest request, SubmitOptions options) {
        return new RemoteRun(RunSubmission.send(transport, request, options), transport, waits);
    }

    @Override
    public Optional<RunHandle> find(String runId) {
        if (!RUN_ID.matcher(runId).matches()) {
            return Optional.empty();
        }
        RemoteRun run = new RemoteRun(runId, transport, waits);
        try {
            run.current();
            return Optional.of(run);
        } catch (NoSuchElementException e) {
            return Optional.empty();
        }
    }

    /**
     * {@inheritDoc}
     *
     * @throws IllegalArgumentException if the query's cursor did not come from a page
     */
    @Override
    public RunPage list(RunQuery query) {
        HttpUrl.Builder url = transport.runs().addQueryParameter("limit", Integer.toString(query.limit()));
        query.owner().ifPresent(owner -> url.addQueryParameter("owner", owner));
        query.status().ifPresent(status -> url.addQueryParameter("status", status.id()));
        query.cursor().ifPresent(cursor -> url.addQueryParameter("cursor", cursor));
        query.labels().forEach((name, value) -> url.addQueryParameter("label." + name, value));
        return transport.call(transport.request(url).build(), RunPage::fromJson);
    }

    /** Ends the calls and waits in progress as {@code unavailable}. The runs go on. */
    @Override
    public void close() {
        transport.close();
        waits.close();
    }

    /** Builds a client. Each method throws {@link IllegalArgumentException} for a bad value. Not thread-safe. */
    public static final class Builder {
        private static final Pattern LOOPBACK = Pattern.compile("localhost|::1|127(\\.[0-9]{1,3}){3}");

        private final HttpUrl server;
        private final BearerKey key;
        private @Nullable OkHttpClient httpClient;
        private RequestPolicy policy = RequestPolicy.defaults();
        private Duration retryFor = Duration.ofSeconds(30);
        private int maxResponseBytes = 256 << 20;
        private boolean allowPlainHttp;

        private Builder(URI server, String key) {
            HttpUrl url = HttpUrl.parse(server.toString());
            if (url == null || server.getRawUserInfo() != null || url.query() != null || url.fragment() != null) {
                throw new IllegalArgumentException(
                        "Give the server's address like https://rivumi.example.com, with no user name or query.");
            }
            this.server = url;
            this.key = new BearerKey(key);
        }

        /**
         * Sets the client whose proxy, trust settings and interceptors are used. Its threads, connections, timeouts,
         * redirect settings and event listener are not. Its interceptors see a stand-in for the key.
         */
        public Builder httpClient(OkHttpClient client) {
            httpClient = Objects.requireNonNull(client, "client");
            return this;
        }

        /** Sets the size caps for building requests, where the server's are not {@link RequestPolicy#defaults()}. */
        public Builder policy(RequestPolicy policy) {
            this.policy = Objects.requireNonNull(policy, "policy");
            return this;
        }

        /** Sets for how long after its first failure a call is tried again; 30 s by default. Zero tries once. */
        public Builder retryFor(Duration time) {
            if (time.isNegative() || time.compareTo(Duration.ofDays(1)) > 0) {
                throw new IllegalArgumentException("retryFor must be from zero to a day, not " + time + ".");
            }
            retryFor = time;
            return this;
        }

        /** Sets the most bytes in one result or page, up to 1 GiB; 256 MiB by default. */
        public Builder maxResponseBytes(int bytes) {
            if (bytes < 1 || bytes > 1 << 30) {
                throw new IllegalArgumentException("maxResponseBytes must be from 1 to 1 GiB, not " + bytes + ".");
            }
            maxResponseBytes = bytes;
            return this;
        }

        /** Lets the key and the files travel unencrypted beyond loopback, for a network that is itself trusted. */
        public Builder allowPlainHttp() {
            allowPlainHttp = true;
            return this;
        }

        /**
         * Returns the client. It connects at its first call.
         *
         * @throws IllegalStateException if the address is plain HTTP beyond loopback, and that was not allowed
         */
        public RivumiClient build() {
            LibraryVersions.check(RivumiClient.class);
            if (!server.isHttps()
                    && !allowPlainHttp
                    && !LOOPBACK.matcher(server.host()).matches()) {
                throw new IllegalStateException(
                        "The key would reach " + server.host() + " unencrypted. Use HTTPS, or call allowPlainHttp().");
            }
            OkHttpClient.Builder http = httpClient == null ? new OkHttpClient.Builder() : httpClient.newBuilder();
            return new RivumiClient(
                    RequestValidator.of(policy.leftToServer()),
                    new HttpTransport(key.sentBy(http), server, retryFor, maxResponseBytes));
        }
    }
}
