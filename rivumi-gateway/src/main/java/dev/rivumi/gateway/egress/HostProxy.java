package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.http.ClientExchange;
import dev.rivumi.gateway.http.Refusal;
import dev.rivumi.jetty.server.HttpStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/** The HTTP and CONNECT proxy to the hosts that the operator allows. */
final class HostProxy {
    /** Those of one hop, and those that the next hop's sender writes itself. */
    private static final Set<String> NOT_RELAYED = Set.of(
            "connection",
            "content-length",
            "expect",
            "host",
            "keep-alive",
            "proxy-authenticate",
            "proxy-authorization",
            "proxy-connection",
            "te",
            "trailer",
            "transfer-encoding",
            "upgrade");

    private final OkHttpClient client;

    HostProxy(OkHttpClient client) {
        this.client = client;
    }

    void serve(ClientExchange exchange, SandboxEgress sandbox, Destination destination) throws IOException {
        if (exchange.isConnect()) {
            openTunnel(exchange, sandbox, destination);
        } else {
            forward(exchange, sandbox, destination);
        }
    }

    /** Returns a client for a URL on an allowed host, which counts as one connection. */
    OkHttpClient clientFor(HttpUrl url, SandboxEgress sandbox) throws Refusal {
        String host = url.host().indexOf(':') >= 0 ? "[" + url.host() + "]" : url.host();
        Destination destination = Destination.parse(host, url.port())
                .orElseThrow(() -> Refusal.invalid(Refusal.quote(host) + " is not a host name."));
        return clear(destination, url.isHttps(), sandbox).pin(client);
    }

    private AllowedHost clear(Destination destination, boolean tls, SandboxEgress sandbox) throws Refusal {
        // Counted before the look-up, which is traffic too.
        if (sandbox.rules().allows(destination)) {
            sandbox.meter().countConnection();
        }
        return AllowedHost.of(destination, tls, sandbox.rules(), client);
    }

    private void openTunnel(ClientExchange exchange, SandboxEgress sandbox, Destination destination)
            throws IOException {
        TunnelConnector.FarEnd farEnd =
                new TunnelConnector(client, clear(destination, true, sandbox), exchange.socket()).connect();
        ProxyTunnel tunnel = new ProxyTunnel(
                exchange.socket(), exchange.request().getComponents().getExecutor(), sandbox, destination, farEnd);
        exchange.request().setAttribute(HttpStream.UPGRADE_CONNECTION_ATTRIBUTE, tunnel);
        exchange.beginWithoutBody(200, -1);
    }

    private void forward(ClientExchange exchange, SandboxEgress sandbox, Destination destination) throws IOException {
        if (!"http".equals(exchange.request().getHttpURI().getScheme())
                || !exchange.path().startsWith("/")) {
            throw Refusal.invalid("The proxy forwards http URLs. Use CONNECT for anything else.");
        }
        OkHttpClient pinned = clear(destination, false, sandbox).pin(client);
        HttpUrl url = HttpUrl.get("http://" + destination)
                .newBuilder()
                .encodedPath(exchange.path())
                .encodedQuery(exchange.query())
                .build();
        EgressTransfer transfer = new EgressTransfer(exchange, sandbox.meter());
        Headers.Builder headers = transfer.headers(endToEnd(exchange.header("Connection")));
        if (headers.get("Accept-Encoding") == null) {
            headers.set("Accept-Encoding", "identity"); // Or OkHttp would ask for gzip, and unpack it.
        }
        try (Response response = transfer.send(pinned, url, headers.build(), Optional.empty())) {
            Predicate<String> relayed = endToEnd(String.join(",", response.headers("Connection")));
            Headers received = response.headers();
            sandbox.meter().count(received.byteCount());
            for (int i = 0; i < received.size(); i++) {
                if (relayed.test(received.name(i).toLowerCase(Locale.ROOT))) {
                    exchange.replyHeaders().add(received.name(i), received.value(i));
                }
            }
            transfer.relay(response, CredentialFilter.NONE, null);
        }
    }

    private static Predicate<String> endToEnd(String connectionHeader) {
        Set<String> dropped = new HashSet<>(NOT_RELAYED);
        dropped.addAll(List.of(connectionHeader.toLowerCase(Locale.ROOT).split("\\s*,\\s*")));
        return name -> !dropped.contains(name);
    }
}
