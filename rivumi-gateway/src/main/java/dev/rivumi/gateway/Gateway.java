package dev.rivumi.gateway;

import dev.rivumi.gateway.cache.DownloadCache;
import dev.rivumi.gateway.egress.EgressProxy;
import dev.rivumi.gateway.http.AttemptId;
import dev.rivumi.gateway.http.GatewayServer;
import dev.rivumi.gateway.http.LimitValues;
import dev.rivumi.gateway.http.UpstreamClients;
import dev.rivumi.gateway.model.ActiveAttempts;
import dev.rivumi.gateway.model.ModelProxy;
import dev.rivumi.gateway.model.OfferedModel;
import dev.rivumi.gateway.transcript.Transcriber;
import dev.rivumi.token.TokenVerifier;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * Stands between sandboxes and the outside. It checks a run's token, pins its model, spends its budget and adds the
 * provider's key; and it lets a sandbox reach the hosts and routes that the operator listed.
 *
 * <p>Models are served on a TCP port, at {@link #url()}, to anyone with a token. A sandbox without a network comes in
 * through an {@link Entrance}, which also serves its egress. Thread-safe; one gateway serves any number of runs.
 */
public final class Gateway implements AutoCloseable {
    private final UpstreamClients upstream;
    private final ActiveAttempts activities;
    private final Transcriber transcriber;
    private final GatewayServer server;
    private final LimitValues limits;
    private final @Nullable DownloadCache downloads;
    private final URI url;

    private Gateway(Builder builder, TokenVerifier verifier, Ledger ledger) throws IOException {
        limits = builder.limits.values;
        downloads = builder.downloads;
        upstream = new UpstreamClients(Objects.requireNonNullElseGet(builder.httpClient, OkHttpClient::new), limits);
        Consumer<GatewayEvent> listener = builder.listener;
        activities = new ActiveAttempts(
                ledger,
                (attempt, kind, code, message, call) ->
                        listener.accept(new GatewayEvent(attempt, kind, code, message, call)));
        List<OfferedModel> offered = builder.models.stream().map(Model::values).toList();
        transcriber = new Transcriber(
                builder.transcript, offered.stream().map(OfferedModel::key).toList());
        ModelProxy models = new ModelProxy(offered, verifier, ledger, activities, upstream, transcriber, limits);
        try {
            server = new GatewayServer(
                    builder.address, limits, new ProxyRouter(models, new EgressProxy(upstream, limits)));
        } catch (IOException | RuntimeException e) {
            activities.close();
            throw e;
        }
        InetAddress host = builder.address.getAddress();
        url = new HttpUrl.Builder()
                .scheme("http")
                .host((host.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : host).getHostAddress())
                .port(server.port())
                .addPathSegment("v1")
                .build()
                .uri();
    }

    /** Returns a builder. A token verifier and a ledger are required. */
    public static Builder builder() {
        return new Builder();
    }

    /** The base URL of the TCP port, ending in {@code /v1}, for an agent that runs outside a tunnelled sandbox. */
    public URI url() {
        return url;
    }

    /** Opens the entrance for an agent's sandbox: the model, with that attempt's token only, and the given egress. */
    public Entrance openForAgent(String runId, int attempt, Egress egress) {
        return new Entrance(server, activities.enter(new AttemptId(runId, attempt)), true, egress, limits, downloads);
    }

    /** Opens an entrance with the given egress and no model, whatever token is shown, as for checks and set-up. */
    public Entrance openWithoutModel(String runId, int attempt, Egress egress) {
        return new Entrance(server, activities.enter(new AttemptId(runId, attempt)), false, egress, limits, downloads);
    }

    /** Waits until the {@linkplain Builder#transcript transcript} has every call that a run has begun, or time is up. */
    public void awaitTranscript(String runId, Duration maxWait) throws InterruptedException {
        transcriber.await(runId, maxWait);
    }

    /** Cuts every connection, lets the calls that were in flight settle, and stops the gateway's threads. */
    @Override
    public void close() {
        server.close();
        activities.close();
        transcriber.close();
        upstream.close();
    }

    /** Collects a gateway's settings. */
    public static final class Builder {
        private final List<Model> models = new ArrayList<>();
        private @Nullable TokenVerifier verifier;
        private @Nullable Ledger ledger;
        private @Nullable Consumer<RecordedCall> transcript;
        private @Nullable OkHttpClient httpClient;
        private @Nullable DownloadCache downloads;
        private Consumer<GatewayEvent> listener = event -> {};
        private InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        private GatewayLimits limits = GatewayLimits.defaults();

        private Builder() {}

        /**
         * Offers a model to the runs whose token names it.
         *
         * @throws IllegalArgumentException if one of that name and API is listed already
         */
        public Builder model(Model model) {
            if (models.stream().anyMatch(other -> other.name().equals(model.name()) && other.api() == model.api())) {
                throw new IllegalArgumentException("The model " + model.name() + " is listed twice. Remove one.");
            }
            models.add(model);
            return this;
        }

        /** Sets what checks the run tokens. */
        public Builder tokenVerifier(TokenVerifier tokenVerifier) {
            this.verifier = Objects.requireNonNull(tokenVerifier, "tokenVerifier");
            return this;
        }

        /** Sets what keeps the budgets, such as an {@link InMemoryLedger}. */
        public Builder ledger(Ledger newLedger) {
            this.ledger = Objects.requireNonNull(newLedger, "ledger");
            return this;
        }

        /**
         * Sets the client whose proxy, resolver, trust and interceptors the gateway uses. Its redirects, retries,
         * authenticator, cookies, cache, event listener and read timeouts are not used. Its interceptors see a stand-in
         * for each key and credential. The gateway neither changes nor closes it.
         */
        public Builder httpClient(OkHttpClient client) {
            this.httpClient = Objects.requireNonNull(client, "client");
            return this;
        }

        /**
         * Sets what is told of calls, refusals and denials. It runs on the request's thread, before the sandbox has its
         * answer, so it must be thread-safe and quick. What it throws is logged and ignored.
         */
        public Builder listener(Consumer<GatewayEvent> newListener) {
            this.listener = Objects.requireNonNull(newListener, "listener");
            return this;
        }

        /**
         * Sets what is given a copy of each model call once it has ended; by default none is made. It runs on a thread of
         * its own, so it may be slow: copies are then cut, and no call waits. What it throws is logged and ignored.
         */
        public Builder transcript(Consumer<RecordedCall> sink) {
            this.transcript = Objects.requireNonNull(sink, "sink");
            return this;
        }

        /** Sets the TCP port's address; a free port on loopback by default. It speaks plain HTTP. */
        public Builder address(InetSocketAddress newAddress) {
            if (newAddress.isUnresolved()) {
                throw new IllegalArgumentException("Cannot listen on " + newAddress + ": the name is unknown.");
            }
            this.address = newAddress;
            return this;
        }

        /** Sets the limits; {@link GatewayLimits#defaults()} by default. */
        public Builder limits(GatewayLimits newLimits) {
            this.limits = Objects.requireNonNull(newLimits, "limits");
            return this;
        }

        /**
         * Keeps the releases that routes download in a folder, for each entrance that {@linkplain
         * Entrance#cacheDownloadsFor names its owner}. Those used least lately make room for new ones. Several
         * processes of one user may share the folder. A disk that fails or is full does not fail a download.
         *
         * @throws IllegalArgumentException if {@code maxBytes} is less than 1 MiB
         */
        public Builder downloadCache(Path folder, long maxBytes) {
            if (maxBytes < 1 << 20) {
                throw new IllegalArgumentException(
                        "A download cache needs at least 1 MiB, not " + maxBytes + " bytes.");
            }
            this.downloads = new DownloadCache(folder.toAbsolutePath(), maxBytes);
            return this;
        }

        /**
         * Starts the gateway.
         *
         * @throws IllegalStateException if the verifier or the ledger is missing
         * @throws IOException if the port cannot be opened
         */
        public Gateway start() throws IOException {
            if (verifier == null || ledger == null) {
                throw new IllegalStateException("A gateway needs both tokenVerifier(...) and ledger(...).");
            }
            return new Gateway(this, verifier, ledger);
        }
    }
}
