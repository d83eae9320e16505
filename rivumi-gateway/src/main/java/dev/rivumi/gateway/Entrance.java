package dev.rivumi.gateway;

import dev.rivumi.gateway.cache.DownloadCache;
import dev.rivumi.gateway.egress.EgressMeter;
import dev.rivumi.gateway.egress.EgressRules;
import dev.rivumi.gateway.egress.RouteCache;
import dev.rivumi.gateway.egress.SandboxEgress;
import dev.rivumi.gateway.http.ClientSocket;
import dev.rivumi.gateway.http.GatewayServer;
import dev.rivumi.gateway.http.LimitValues;
import dev.rivumi.gateway.http.Refusal;
import dev.rivumi.gateway.model.ActiveAttempt;
import dev.rivumi.gateway.model.ModelProxy;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * One sandbox's way into the gateway. It knows its run and what that may reach, so routes and the proxy need no token.
 * It has no address: only {@link #connect()} leads to it, so no other process on the host can use it. Thread-safe.
 */
public final class Entrance implements AutoCloseable {
    private final GatewayServer server;
    private final ActiveAttempt activity;
    private final boolean reachesModel;
    private final EgressRules rules;
    private final int maxConnections;
    private final Semaphore places;
    private final Set<ClientSocket> sockets = new HashSet<>();
    private final Sockets socketOwner = new Sockets();
    private final @Nullable DownloadCache downloads;
    private volatile EgressMeter meter;
    private volatile @Nullable RouteCache cache;
    private boolean closed;

    Entrance(
            GatewayServer server,
            ActiveAttempt activity,
            boolean reachesModel,
            Egress egress,
            LimitValues limits,
            @Nullable DownloadCache downloads) {
        this.server = server;
        this.activity = activity;
        this.reachesModel = reachesModel;
        this.rules = egress.values();
        this.downloads = downloads;
        this.meter = new EgressMeter(rules);
        this.maxConnections = limits.maxConnectionsPerRun();
        this.places = new Semaphore(maxConnections);
    }

    /**
     * Makes this entrance draw on another's caps on bytes and connections, in place of its own, so that the sandboxes of
     * one run share them. Call it before {@link #connect()}. The other may be closed.
     */
    public void shareCapsWith(Entrance other) {
        meter = other.meter;
    }

    /**
     * Lets this entrance use the {@linkplain Gateway.Builder#downloadCache download cache}, if the gateway has one. It
     * shares downloads only with entrances of the same owner. Call it before {@link #connect()}.
     */
    public void cacheDownloadsFor(String owner) {
        Objects.requireNonNull(owner, "owner");
        cache = downloads == null ? null : new RouteCache(downloads, owner);
    }

    /**
     * Returns a connected, blocking channel that speaks HTTP/1.1, for the caller to join to a connection made in the
     * sandbox and then to close. It serves {@code /v1/...}, {@code /routes/...} and proxy requests.
     *
     * @throws IOException if the entrance is closed or has too many connections open
     */
    public SocketChannel connect() throws IOException {
        synchronized (sockets) {
            if (closed) {
                throw new IOException("The entrance is closed.");
            }
        }
        if (!places.tryAcquire()) {
            Refusal refusal = new Refusal(
                    429,
                    "too_many_connections",
                    "The sandbox has " + maxConnections + " connections open already. The operator can allow more "
                            + "with GatewayLimits.withMaxConnectionsPerRun.");
            deny(refusal);
            throw new IOException(refusal.text());
        }
        try {
            return server.connect(socketOwner);
        } catch (IOException | RuntimeException e) {
            places.release();
            throw e;
        }
    }

    /**
     * Cuts the entrance's connections at once. An agent's entrance also cuts its attempt's calls on the gateway's TCP
     * port, and waits up to two seconds for them all to be settled, so revoke the attempt first and read its usage after.
     */
    @Override
    public void close() {
        List<ClientSocket> open;
        synchronized (sockets) {
            if (closed) {
                return;
            }
            closed = true;
            open = List.copyOf(sockets);
        }
        open.forEach(ClientSocket::close);
        if (reachesModel) {
            activity.cutAllCalls();
            activity.awaitNoCalls();
        }
        activity.close();
    }

    ModelProxy.Origin origin() {
        return new ModelProxy.Origin(activity, reachesModel);
    }

    SandboxEgress egress() {
        return new SandboxEgress(activity.attempt(), rules, meter, Optional.ofNullable(cache), this::deny);
    }

    private void deny(Refusal refusal) {
        activity.report(GatewayEvent.Kind.EGRESS_DENIED, refusal);
    }

    final class Sockets implements ClientSocket.Owner {
        Entrance entrance() {
            return Entrance.this;
        }

        @Override
        public boolean adopt(ClientSocket socket) {
            synchronized (sockets) {
                return !closed && sockets.add(socket);
            }
        }

        @Override
        public void forget(ClientSocket socket) {
            synchronized (sockets) {
                sockets.remove(socket);
            }
            places.release();
        }
    }
}
