package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.http.ClientExchange;
import dev.rivumi.gateway.http.LimitValues;
import dev.rivumi.gateway.http.Refusal;
import dev.rivumi.gateway.http.UpstreamClients;
import java.io.IOException;
import java.util.Optional;

/** Serves a sandbox's requests to routes and to allowed hosts. */
public final class EgressProxy {
    static final String ROUTES = "/routes/";

    /** Whom a request is addressed to. Jetty does not tell a proxy request from a plain one, so its host decides. */
    public enum Addressee {
        PROXY,
        GATEWAY,
        OTHER
    }

    private final HostProxy hosts;
    private final RouteCall.Services routes;
    private final DownloadMemory downloads;

    public EgressProxy(UpstreamClients upstream, LimitValues limits) {
        downloads = new DownloadMemory(Runtime.getRuntime().maxMemory() / 8, limits.idleTimeout());
        hosts = new HostProxy(upstream.anonymous());
        routes = new RouteCall.Services(upstream.services(), new RouteUrls(), hosts);
    }

    public static Addressee addresseeOf(ClientExchange exchange, EgressRules rules) {
        Optional<Destination> destination = destinationOf(exchange);
        if (exchange.isConnect() || destination.filter(rules::allows).isPresent()) {
            return Addressee.PROXY;
        }
        return destination
                        .map(Destination::host)
                        .filter(IpAddresses::isLoopback)
                        .isPresent()
                ? Addressee.GATEWAY
                : Addressee.OTHER;
    }

    public void serve(ClientExchange exchange, SandboxEgress sandbox) throws IOException {
        try (DownloadMemory.Permit permit =
                exchange.isConnect() ? null : downloads.take(exchange.socket().owner(), exchange.socket()::isOpen)) {
            if (exchange.path().startsWith(ROUTES) && addresseeOf(exchange, sandbox.rules()) == Addressee.GATEWAY) {
                serveRoute(exchange, sandbox);
            } else {
                hosts.serve(
                        exchange, sandbox, destinationOf(exchange).orElseThrow(() -> notAHost(exchange.authority())));
            }
        } catch (Refusal refusal) {
            sandbox.denials().accept(refusal);
            refuse(exchange, refusal);
        } catch (IOException e) {
            refuse(exchange, new Refusal(502, "unreachable", "The gateway's own request failed: " + e.getMessage()));
        }
    }

    private static Optional<Destination> destinationOf(ClientExchange exchange) {
        return Destination.parse(exchange.authority(), exchange.isConnect() ? 443 : 80);
    }

    private void serveRoute(ClientExchange exchange, SandboxEgress sandbox) throws IOException {
        String[] nameAndPath = exchange.path().substring(ROUTES.length()).split("/", 2);
        RouteTarget route = sandbox.rules()
                .route(nameAndPath[0])
                .orElseThrow(() -> new Refusal(
                        403,
                        "route_not_allowed",
                        "The sandbox has no route named " + Refusal.quote(nameAndPath[0])
                                + ". The operator can add it with Egress.withRoute."));
        new RouteCall(exchange, sandbox, route, routes).serve(nameAndPath.length > 1 ? nameAndPath[1] : "");
    }

    private static void refuse(ClientExchange exchange, Refusal refusal) throws IOException {
        if (exchange.hasReplied() || exchange.hasFailed()) {
            throw exchange.abort();
        }
        exchange.resetReply();
        exchange.send(refusal.status(), ClientExchange.TEXT, refusal.text() + "\n");
    }

    private static Refusal notAHost(String authority) {
        return new Refusal(
                403,
                "host_not_allowed",
                Refusal.quote(authority)
                        + " is not a host name or an address in its usual form, so no rule allows it.");
    }
}
