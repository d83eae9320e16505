package dev.rivumi.sandbox.docker;

import dev.rivumi.sandbox.internal.ByteStreams;
import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/**
 * The connection of one call, which an HTTP upgrade turns into a stream in both directions. OkHttp 4 cannot hand one over,
 * so it stays idle in a pool of its own, and its socket is used directly. That loses what came in one read with the
 * answer, so the other side must be silent until then, as a container is that has not started.
 */
final class UpgradedConnection implements Closeable {
    /** Longer than any sandbox lives. */
    private static final long KEPT_DAYS = 1000;

    private final ConnectionPool pool = new ConnectionPool(1, KEPT_DAYS, TimeUnit.DAYS);
    private final Queue<Socket> transports = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Socket stream;

    /**
     * Podman upgrades only if the first Connection header is exactly "Upgrade". If the last one were, newer releases of
     * OkHttp would keep the socket for an API that older ones lack.
     */
    static Request request(Request.Builder request) {
        return request.header("Connection", "Upgrade")
                .addHeader("Connection", "keep-alive")
                .header("Upgrade", "tcp")
                .build();
    }

    /** Returns the client for the one call. */
    OkHttpClient client(OkHttpClient shared, @Nullable Path unixSocket) {
        return shared.newBuilder()
                .connectionPool(pool)
                .socketFactory(new EngineSockets(unixSocket, transports::add))
                .addNetworkInterceptor(chain -> {
                    stream = Objects.requireNonNull(chain.connection()).socket();
                    return chain.proceed(chain.request());
                })
                .build();
    }

    /** Returns the streams, once the engine has answered 101. */
    ContainerStreams streams() throws IOException {
        Socket socket = Objects.requireNonNull(stream);
        return new ContainerStreams(socket.getInputStream(), socket.getOutputStream(), this::close);
    }

    /** Ends both directions, and wakes the threads that wait on them. Closing TLS first would wait for a writer. */
    @Override
    public void close() {
        transports.forEach(ByteStreams::closeQuietly);
        pool.evictAll();
    }
}
