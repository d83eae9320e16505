package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.http.ClientSocket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.util.List;
import okhttp3.Address;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okio.BufferedSink;
import okio.BufferedSource;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/** Opens the far end of a tunnel: straight to a checked address, or through the host's own proxy. For one thread. */
final class TunnelConnector {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int PROXY_REPLY_MILLIS = 30_000;
    private static final int MAX_LINE_BYTES = 8 << 10;
    private static final int MAX_HEADERS = 100;

    /** A connection, and its input with whatever a proxy sent right after its reply. */
    record FarEnd(Socket socket, BufferedSource source) {}

    private final OkHttpClient client;
    private final AllowedHost host;
    private final ClientSocket owner;

    /** Whatever is opened is closed with {@code owner}, also while it is still connecting. */
    TunnelConnector(OkHttpClient client, AllowedHost host, ClientSocket owner) {
        this.client = client;
        this.host = host;
        this.owner = owner;
    }

    FarEnd connect() throws IOException {
        int port = host.destination().port();
        return switch (host.proxy().type()) {
            case DIRECT -> connectToAny(host.addresses(), port);
            case SOCKS ->
                connect(
                        new Socket(host.proxy()),
                        InetSocketAddress.createUnresolved(host.destination().host(), port));
            case HTTP -> throughProxy((InetSocketAddress) host.proxy().address());
        };
    }

    private FarEnd connectToAny(List<InetAddress> addresses, int port) throws IOException {
        IOException failure = new IOException("There is no address.");
        for (InetAddress address : addresses) {
            try {
                // NO_PROXY, or the JVM's own SOCKS settings would apply.
                return connect(new Socket(Proxy.NO_PROXY), new InetSocketAddress(address, port));
            } catch (IOException e) {
                failure = e;
            }
        }
        throw failure;
    }

    private FarEnd connect(Socket socket, InetSocketAddress address) throws IOException {
        owner.cancelOnClose(() -> ProxyTunnel.closeQuietly(socket));
        try {
            socket.setTcpNoDelay(true);
            socket.connect(address, CONNECT_MILLIS);
            return new FarEnd(socket, Okio.buffer(Okio.source(socket.getInputStream())));
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** Asks the authenticator as OkHttp does: once before any challenge, and once more after a real one. */
    private FarEnd throughProxy(InetSocketAddress proxy) throws IOException {
        Request bare = new Request.Builder()
                .url("https://" + host.destination())
                .method("CONNECT", null)
                .build();
        Request preemptive =
                authenticate(proxy, reply(bare, 407, Headers.of("Proxy-Authenticate", "OkHttp-Preemptive")));
        Request request = preemptive == null ? bare : preemptive;
        for (boolean challenged = false; ; challenged = true) {
            FarEnd farEnd = connectToAny(client.dns().lookup(proxy.getHostString()), proxy.getPort());
            Response reply;
            try {
                reply = exchange(farEnd, request);
            } catch (IOException | RuntimeException e) {
                farEnd.socket().close();
                throw e;
            }
            if (reply.isSuccessful()) {
                return farEnd;
            }
            farEnd.socket().close();
            Request next = reply.code() == 407 && !challenged ? authenticate(proxy, reply) : null;
            if (next == null) {
                throw new IOException("The host's own proxy answered " + reply.code() + ".");
            }
            request = next;
        }
    }

    private Response exchange(FarEnd farEnd, Request request) throws IOException {
        BufferedSink sink = Okio.buffer(Okio.sink(farEnd.socket().getOutputStream()));
        sink.writeUtf8("CONNECT " + host.destination() + " HTTP/1.1\r\nHost: " + host.destination() + "\r\n");
        Headers sent = request.headers();
        for (int i = 0; i < sent.size(); i++) {
            sink.writeUtf8(sent.name(i) + ": " + sent.value(i) + "\r\n");
        }
        sink.writeUtf8("\r\n").flush();
        farEnd.socket().setSoTimeout(PROXY_REPLY_MILLIS);
        Response reply = readReply(farEnd.source(), request);
        farEnd.socket().setSoTimeout(0);
        return reply;
    }

    static Response readReply(BufferedSource source, Request request) throws IOException {
        String status = source.readUtf8LineStrict(MAX_LINE_BYTES);
        if (!status.matches("HTTP/1\\.[01] \\d{3}( .*)?")) {
            throw new ProtocolException("The host's own proxy does not speak HTTP.");
        }
        Headers.Builder challenges = new Headers.Builder();
        for (int i = 0; i < MAX_HEADERS; i++) {
            String header = source.readUtf8LineStrict(MAX_LINE_BYTES);
            if (header.isEmpty()) {

                return reply(request, Integer.parseInt(status.substring(9, 12)), challenges.build());
            }
            if (header.matches("(?i)proxy-authenticate:[ -~]*")) {
                challenges.add(header);
            }
        }
        throw new ProtocolException("The host's own proxy sent too many headers.");
    }

    private @Nullable Request authenticate(InetSocketAddress proxy, Response challenge) throws IOException {
        HttpUrl url = challenge.request().url();
        Address address = new Address(
                url.host(),
                url.port(),
                client.dns(),
                client.socketFactory(),
                client.sslSocketFactory(),
                client.hostnameVerifier(),
                client.certificatePinner(),
                client.proxyAuthenticator(),
                client.proxy(),
                client.protocols(),
                client.connectionSpecs(),
                client.proxySelector());
        return client.proxyAuthenticator().authenticate(new okhttp3.Route(address, host.proxy(), proxy), challenge);
    }

    private static Response reply(Request request, int status, Headers headers) {
        return new Response.Builder()
                .request(request)
                .protocol(Protocol.HTTP_1_1)
                .code(status)
                .message("")
                .headers(headers)
                .build();
    }
}
