package dev.rivumi.gateway.http;

import dev.rivumi.jetty.http.UriCompliance;
import dev.rivumi.jetty.io.Content;
import dev.rivumi.jetty.io.ManagedSelector;
import dev.rivumi.jetty.io.SocketChannelEndPoint;
import dev.rivumi.jetty.server.Handler;
import dev.rivumi.jetty.server.HttpConfiguration;
import dev.rivumi.jetty.server.HttpConnectionFactory;
import dev.rivumi.jetty.server.Request;
import dev.rivumi.jetty.server.Response;
import dev.rivumi.jetty.server.Server;
import dev.rivumi.jetty.server.ServerConnector;
import dev.rivumi.jetty.util.Callback;
import dev.rivumi.jetty.util.thread.QueuedThreadPool;
import dev.rivumi.jetty.util.thread.ScheduledExecutorScheduler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Jetty, listening on the TCP port and serving the connections that entrances make. */
public final class GatewayServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GatewayServer.class);
    private static final int MAX_HEADER_BYTES = 16 << 10;
    private static final int INPUT_BYTES = 32 << 10;
    private static final int IDLE_THREAD_MILLIS = 10_000;
    private static final int STOP_MILLIS = 10_000;

    private final Map<SocketChannel, ClientSocket.Owner> arriving = new ConcurrentHashMap<>();
    private final IdleConnections tcpPort = new IdleConnections();
    private final Server server;
    private final ServerConnector connector;
    private final SocketPairs pairs;

    public GatewayServer(InetSocketAddress address, LimitValues limits, Handler handler) throws IOException {
        // A call in flight has a thread. Each run is capped instead of the pool, which one run could otherwise fill.
        QueuedThreadPool threads = new QueuedThreadPool(Short.MAX_VALUE, 4, IDLE_THREAD_MILLIS);
        threads.setName("rivumi-gateway");
        threads.setDaemon(true);
        threads.setReservedThreads(1);
        threads.setMaxEvictCount(Short.MAX_VALUE);
        threads.setStopTimeout(STOP_MILLIS);
        server = new Server(threads, new ScheduledExecutorScheduler("rivumi-gateway-timer", true), null);
        server.setHandler(handler);
        server.setErrorHandler(GatewayServer::answerMalformed);
        connector = new Connector(server);
        connector.setHost(address.getAddress().getHostAddress());
        connector.setPort(address.getPort());
        connector.setAcceptQueueSize(IdleConnections.SIZE);
        connector.setIdleTimeout(limits.idleTimeout().toMillis());
        server.addConnector(connector);
        pairs = new SocketPairs();
        try {
            server.start();
        } catch (Exception e) {
            close();
            throw new IOException("The gateway cannot listen on " + address + ". Choose a free port of this host.", e);
        }
    }

    public int port() {
        return connector.getLocalPort();
    }

    public SocketChannel connect(ClientSocket.Owner owner) throws IOException {
        SocketPairs.Pair pair = pairs.open();
        try {
            pair.far().configureBlocking(false);
            pair.far().socket().setTcpNoDelay(true);
            arriving.put(pair.far(), owner);
            connector.getSelectorManager().accept(pair.far());
            return pair.near();
        } catch (IOException | RuntimeException e) {
            arriving.remove(pair.far());
            pair.near().close();
            pair.far().close();
            throw new IOException("The gateway is closed.", e);
        }
    }

    @Override
    public void close() {
        try (pairs) {
            server.stop();
        } catch (Exception e) {
            LOG.warn("The gateway did not stop cleanly.", e);
        }
    }

    private static HttpConnectionFactory http() {
        HttpConfiguration configuration = new HttpConfiguration();
        configuration.setSendServerVersion(false);
        configuration.setSendDateHeader(false);
        configuration.setRequestHeaderSize(MAX_HEADER_BYTES);
        configuration.setMaxResponseHeaderSize(4 * MAX_HEADER_BYTES);
        // Only raw paths are used, npm needs %2F in them, and RoutePath has stricter rules of its own.
        configuration.setUriCompliance(UriCompliance.UNSAFE);
        // The cache costs each idle connection about 100 KB.
        configuration.setHeaderCacheSize(0);
        HttpConnectionFactory http = new HttpConnectionFactory(configuration);
        http.setInputBufferSize(INPUT_BYTES);
        return http;
    }

    private final class Connector extends ServerConnector {
        Connector(Server owner) {
            super(owner, 1, 1, http());
        }

        @Override
        protected SocketChannelEndPoint newEndPoint(SocketChannel channel, ManagedSelector selector, SelectionKey key) {
            ClientSocket socket = new ClientSocket(
                    channel,
                    selector,
                    key,
                    getScheduler(),
                    Objects.requireNonNullElse(arriving.remove(channel), tcpPort));
            socket.setIdleTimeout(getIdleTimeout());
            return socket;
        }
    }

    /** Answers what Jetty could not parse, quoting none of it. */
    private static boolean answerMalformed(Request request, Response response, Callback callback) {
        response.getHeaders().put("Content-Type", ClientExchange.TEXT);
        Content.Sink.write(response, true, "The gateway cannot read this as an HTTP/1.1 request.\n", callback);
        return true;
    }
}
