package dev.rivumi.sandbox.docker;

import dev.rivumi.sandbox.guest.backend.Deadline;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okio.AsyncTimeout;
import okio.BufferedSink;
import okio.BufferedSource;
import okio.Okio;

/**
 * A connection that an HTTP upgrade has turned into a stream in both directions. OkHttp 4 cannot hand one over, so this
 * one call is made by hand, with the client's sockets and trust.
 *
 * @param connection ends both directions at once, and wakes the threads that wait on them
 */
record Duplex(BufferedSource source, BufferedSink sink, Closeable connection) {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int MAX_LINE_BYTES = 8 << 10;
    private static final int MAX_HEADERS = 100;
    private static final int MAX_REFUSAL_BYTES = 64 << 10;

    /** Posts to the URL. The deadline ends with the engine's answer. */
    static Duplex open(OkHttpClient client, HttpUrl url, String action, Deadline deadline) throws IOException {
        Socket socket = connect(client, url, deadline);
        AsyncTimeout watchdog = new AsyncTimeout() {
            @Override
            protected void timedOut() {
                closeQuietly(socket);
            }
        };
        watchdog.timeout(deadline.millisLeft(), TimeUnit.MILLISECONDS);
        watchdog.enter();
        try {
            Socket stream = url.isHttps() ? secure(client, url, socket) : socket;
            Duplex duplex = new Duplex(
                    Okio.buffer(Okio.source(stream.getInputStream())),
                    Okio.buffer(Okio.sink(stream.getOutputStream())),
                    socket);
            duplex.upgrade(url, action);
            return duplex;
        } catch (IOException | RuntimeException e) {
            closeQuietly(socket);
            throw e;
        } finally {
            failIfTimedOut(watchdog);
        }
    }

    static void closeQuietly(Closeable end) {
        try {
            end.close();
        } catch (IOException ignored) {
            // Nothing more is wanted from it.
        }
    }

    private static void failIfTimedOut(AsyncTimeout watchdog) throws IOException {
        if (watchdog.exit()) {
            throw new InterruptedIOException("timeout");
        }
    }

    private static Socket connect(OkHttpClient client, HttpUrl url, Deadline deadline) throws IOException {
        IOException failure = new UnknownHostException(url.host());
        for (InetAddress address : client.dns().lookup(url.host())) {
            Socket socket = client.socketFactory().createSocket();
            try {
                int millis = (int) Math.min(CONNECT_MILLIS, deadline.millisLeft());
                socket.connect(new InetSocketAddress(address, url.port()), millis);
                return socket;
            } catch (IOException e) {
                closeQuietly(socket);
                failure = e;
            }
        }
        throw failure;
    }

    private static Socket secure(OkHttpClient client, HttpUrl url, Socket socket) throws IOException {
        SSLSocket tls = (SSLSocket) client.sslSocketFactory().createSocket(socket, url.host(), url.port(), true);
        tls.startHandshake();
        if (!client.hostnameVerifier().verify(url.host(), tls.getSession())) {
            throw new SSLPeerUnverifiedException("Its certificate is not for " + url.host());
        }
        return tls;
    }

    private void upgrade(HttpUrl url, String action) throws IOException {
        String query = url.encodedQuery() == null ? "" : "?" + url.encodedQuery();
        sink.writeUtf8("POST " + url.encodedPath() + query + " HTTP/1.1\r\nHost: "
                        + url.uri().getRawAuthority())
                .writeUtf8("\r\nConnection: Upgrade\r\nUpgrade: tcp\r\nContent-Length: 0\r\n\r\n")
                .flush();
        String statusLine = source.readUtf8LineStrict(MAX_LINE_BYTES);
        if (!statusLine.matches("HTTP/1\\.[01] \\d{3}( .*)?")) {
            throw new ProtocolException("it does not speak HTTP");
        }
        int status = Integer.parseInt(statusLine.substring(9, 12));
        int length = readHeaders();
        if (status != 101) {
            // Without a length, the words are those that came with the headers: the connection may stay open.
            long size = length < 0 ? source.getBuffer().size() : Math.min(length, MAX_REFUSAL_BYTES);
            throw Answer.of(status, source.readUtf8(size)).refusal(action);
        }
    }

    /** Returns the length that they declare, or -1. */
    private int readHeaders() throws IOException {
        int length = -1;
        for (int i = 0; i < MAX_HEADERS; i++) {
            String header = source.readUtf8LineStrict(MAX_LINE_BYTES);
            if (header.isEmpty()) {
                return length;
            }
            if (header.matches("(?i)content-length: *\\d{1,9}")) {
                length = Integer.parseInt(header.replaceAll("\\D", ""));
            }
        }
        throw new ProtocolException("it sent too many headers");
    }
}
