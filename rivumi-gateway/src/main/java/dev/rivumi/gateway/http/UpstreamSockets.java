package dev.rivumi.gateway.http;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.Objects;
import javax.net.SocketFactory;
import jdk.net.ExtendedSocketOptions;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Sockets for OkHttp, which moves 8 KiB in a system call and leaves Nagle's algorithm on. Together these can hold the
 * end of a request back for a delayed acknowledgement, and they slow a download.
 */
final class UpstreamSockets extends SocketFactory {
    private static final int READ_BYTES = 64 << 10;
    private static final int WRITE_BYTES = 32 << 10;
    /** Address translators forget a connection that is quiet for a few minutes, as one is while a model thinks. */
    private static final int KEEP_ALIVE_SECONDS = 60;

    /** Returns a builder of clients with these sockets, unless the host has chosen its own. */
    static OkHttpClient.Builder unlessChosenBy(OkHttpClient host) {
        return host.socketFactory().equals(SocketFactory.getDefault())
                ? host.newBuilder().socketFactory(new UpstreamSockets())
                : host.newBuilder();
    }

    /** OkHttp gives its read timeout to the socket and to a watchdog, whose thread every read then wakes. One will do. */
    static Response withoutWatchdog(Interceptor.Chain chain) throws IOException {
        boolean timesOutItself =
                Objects.requireNonNull(chain.connection()).socket().getSoTimeout() > 0;
        Response response = chain.proceed(chain.request());
        if (timesOutItself) {
            response.body().source().timeout().clearTimeout();
        }
        return response;
    }

    @Override
    public Socket createSocket() throws IOException {
        Socket socket = new BufferedSocket();
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEP_ALIVE_SECONDS);
        }
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) throws SocketException {
        throw onlyUnconnected();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) throws SocketException {
        throw onlyUnconnected();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws SocketException {
        throw onlyUnconnected();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort)
            throws SocketException {
        throw onlyUnconnected();
    }

    private static SocketException onlyUnconnected() {
        return new SocketException("OkHttp connects its sockets itself.");
    }

    private static final class BufferedSocket extends Socket {
        private @Nullable InputStream in;
        private @Nullable OutputStream out;

        @Override
        public synchronized InputStream getInputStream() throws IOException {
            InputStream raw = super.getInputStream(); // Fails once the socket is closed.
            if (in == null) {
                in = new BufferedInputStream(raw, READ_BYTES);
            }
            return in;
        }

        @Override
        public synchronized OutputStream getOutputStream() throws IOException {
            OutputStream raw = super.getOutputStream();
            if (out == null) {
                out = new BufferedOutputStream(raw, WRITE_BYTES);
            }
            return out;
        }
    }
}
