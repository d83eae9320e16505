package dev.rivumi.gateway.http;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import okhttp3.Connection;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Response;

/**
 * Finds out, before a byte is sent, that the server has closed a pooled connection, and takes another. OkHttp's own
 * cure is to send first and send again, which could bill a call twice.
 */
final class StaleConnections {
    /** A probe takes a millisecond, so a connection that has been reused and is still busy is spared it. */
    private static final long TRUST_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private record LastUse(long nanos, boolean wasReuse, boolean keepsAlive) {}

    private static final class StaleException extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private final Map<Connection, LastUse> uses = Collections.synchronizedMap(new WeakHashMap<>());

    /** Sets up a client. All those that share a pool must be set up by one instance. */
    OkHttpClient.Builder avoidedBy(OkHttpClient.Builder client) {
        client.networkInterceptors().add(0, this::sendIfAlive);
        return client.addInterceptor(StaleConnections::tryUntilAlive);
    }

    /** Ends, because each failure takes a connection out of the pool and a new one is not probed. */
    private static Response tryUntilAlive(Interceptor.Chain chain) throws IOException {
        while (true) {
            try {
                return chain.proceed(chain.request());
            } catch (StaleException e) {
                if (chain.call().isCanceled()) {
                    throw e;
                }
            }
        }
    }

    private Response sendIfAlive(Interceptor.Chain chain) throws IOException {
        Connection connection = Objects.requireNonNull(chain.connection());
        LastUse last = uses.get(connection);
        if (last != null && !isAlive(connection.socket(), last)) {
            connection.socket().close();
            throw new StaleException();
        }
        Response response = chain.proceed(chain.request());
        uses.put(connection, new LastUse(System.nanoTime(), last != null, response.protocol() != Protocol.HTTP_1_0));
        return response;
    }

    private static boolean isAlive(Socket socket, LastUse last) throws IOException {
        if (!last.keepsAlive()) {
            return false;
        }
        if (last.wasReuse() && System.nanoTime() - last.nanos() < TRUST_NANOS) {
            return true;
        }
        int timeout = socket.getSoTimeout();
        try {
            socket.setSoTimeout(1);
            int unused = socket.getInputStream().read(); // Whether it is the end or a byte, nothing was due.
            return false;
        } catch (SocketTimeoutException silence) {
            socket.setSoTimeout(timeout);
            return true;
        } catch (IOException reset) {
            return false;
        }
    }
}
