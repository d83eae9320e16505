package dev.rivumi.gateway;

import dev.rivumi.gateway.net.Destination;
import dev.rivumi.gateway.net.Refusal;
import dev.rivumi.gateway.secrets.CredentialFilter;
import dev.rivumi.jetty.server.HttpStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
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

    void serve(Exchange exchange, Entrance entrance, Destination destination) throws IOException {
        if (exchange.method().equals("CONNECT")) {
            openTunnel(exchange, entrance, destination);
        } else {
            forward(exchange, entrance, destination);
        }
    }

    /** Returns a client for a URL on an allowed host, which counts as one connection. */
    OkHttpClient clientFor(HttpUrl url, Entrance entrance) throws Refusal {
        String host = url.host().indexOf(':') >= 0 ? "[" + url.host() + "]" : url.host();
        Destination destination = Destination.parse(host, url.port())
                .orElseThrow(() -> Refusal.invalid(Refusal.quote(host) + " is not a host name."));
        return clear(destination, url.isHttps(), entrance).pin(client);
    }

    private Clearance clear(Destination destination, boolean tls, Entrance entrance) throws Refusal {
        // Counted before the look-up, which is traffic too.
        if (entrance.egress().allows(destination)) {
            entrance.meter().countConnection();
        }
        return Clearance.of(destination, tls, entrance.egress(), client);
    }

    private void openTunnel(Exchange exchange, Entrance entrance, Destination destination) throws IOException {
        Dialer.Line line = new Dialer(client, clear(destination, true, entrance), exchange.socket()).dial();
        ProxyTunnel tunnel = new ProxyTunnel(
                exchange.socket(), exchange.request().getComponents().getExecutor(), entrance, destination, line);
        exchange.request().setAttribute(HttpStream.UPGRADE_CONNECTION_ATTRIBUTE, tunnel);
        exchange.beginWithoutBody(200, -1);
    }

    private void forward(Exchange exchange, Entrance entrance, Destination destination) throws IOException {
        if (!"http".equals(exchange.request().getHttpURI().getScheme())
                || !exchange.path().startsWith("/")) {
            throw Refusal.invalid("The proxy forwards http URLs. Use CONNECT for anything else.");
        }
        OkHttpClient pinned = clear(destination, false, entrance).pin(client);
        HttpUrl url = HttpUrl.get("http://" + destination)
                .newBuilder()
                .encodedPath(exchange.path())
                .encodedQuery(exchange.query())
                .build();
        Transfer transfer = new Transfer(exchange, entrance.meter());
        Headers.Builder headers = transfer.headers(endToEnd(exchange.header("Connection")));
        if (headers.get("Accept-Encoding") == null) {
            headers.set("Accept-Encoding", "identity"); // Or OkHttp would ask for gzip, and unpack it.
        }
        try (Response response = transfer.send(pinned, url, headers.build())) {
            Predicate<String> relayed = endToEnd(String.join(",", response.headers("Connection")));
            Headers received = response.headers();
            entrance.meter().count(received.byteCount());
            for (int i = 0; i < received.size(); i++) {
                if (relayed.test(received.name(i).toLowerCase(Locale.ROOT))) {
                    exchange.replyHeaders().add(received.name(i), received.value(i));
                }
            }
            transfer.relay(response, CredentialFilter.NONE);
        }
    }

    private static Predicate<String> endToEnd(String connectionHeader) {
        Set<String> dropped = new HashSet<>(NOT_RELAYED);
        dropped.addAll(List.of(connectionHeader.toLowerCase(Locale.ROOT).split("\\s*,\\s*")));
        return name -> !dropped.contains(name);
    }
}
