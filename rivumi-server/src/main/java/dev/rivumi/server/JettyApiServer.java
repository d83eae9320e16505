package dev.rivumi.server;

import dev.rivumi.core.internal.Interrupts;
import dev.rivumi.jetty.server.HttpConfiguration;
import dev.rivumi.jetty.server.HttpConnectionFactory;
import dev.rivumi.jetty.server.Server;
import dev.rivumi.jetty.server.ServerConnector;
import dev.rivumi.jetty.util.thread.QueuedThreadPool;
import dev.rivumi.jetty.util.thread.ScheduledExecutorScheduler;
import dev.rivumi.run.Runs;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Jetty, set up for the API. */
final class JettyApiServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JettyApiServer.class);
    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final int SPARE_THREADS = 64;
    private static final int IDLE_THREAD_MILLIS = 10_000;
    private static final int MAX_HEADER_BYTES = 16 << 10;

    private final GracefulShutdown shutdown = new GracefulShutdown();
    private final Server server;
    private final ServerConnector connector;
    private final URI url;

    JettyApiServer(InetSocketAddress address, Runs runs, BearerKeys keys, ServerLimits limits) throws IOException {
        UnadmittedConnections unadmitted = new UnadmittedConnections();
        server = new Server(threads(limits), new ScheduledExecutorScheduler("rivumi-server-timer", true), null);
        server.setHandler(new ApiRouter(runs, keys, limits, unadmitted, shutdown));
        server.setErrorHandler(ApiRouter::answerJettyError);
        connector = new ServerConnector(server, 1, 1, http());
        connector.setHost(address.getAddress().getHostAddress());
        connector.setPort(address.getPort());
        connector.setAcceptQueueSize(UnadmittedConnections.SIZE);
        connector.setIdleTimeout(limits.idleTimeout().toMillis());
        connector.addEventListener(unadmitted);
        server.addConnector(connector);
        try {
            server.start();
            url = new URI("http", null, connector.getHost(), connector.getLocalPort(), null, null, null);
        } catch (Exception e) {
            close();
            throw new IOException(
                    "Cannot listen on port " + address.getPort() + " of " + connector.getHost()
                            + ". Choose a free port of this host.",
                    e);
        }
    }

    URI url() {
        return url;
    }

    @Override
    public synchronized void close() {
        connector.close();
        try {
            shutdown.drain(GRACE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Interrupts.despite(this::stopJetty);
    }

    private void stopJetty() {
        try {
            server.stop();
        } catch (Exception e) {
            LOG.warn("The server did not stop cleanly.", e);
        }
    }

    /** Has a thread for every call that can be admitted, and more, so that refusals and health checks always get one. */
    private static QueuedThreadPool threads(ServerLimits limits) {
        QueuedThreadPool threads = new QueuedThreadPool(
                ServerLimits.MAX_CALLS + limits.maxWatchers() + SPARE_THREADS, 4, IDLE_THREAD_MILLIS);
        threads.setName("rivumi-server");
        threads.setReservedThreads(1);
        threads.setMaxEvictCount(ServerLimits.MAX_CALLS);
        return threads;
    }

    private static HttpConnectionFactory http() {
        HttpConfiguration configuration = new HttpConfiguration();
        configuration.setSendServerVersion(false);
        configuration.setRequestHeaderSize(MAX_HEADER_BYTES);
        // The cache is large for each connection, and matches a key to an earlier one whatever its letter case.
        configuration.setHeaderCacheSize(0);
        return new HttpConnectionFactory(configuration);
    }
}
