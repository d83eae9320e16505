package dev.rivumi.gateway;

import dev.rivumi.gateway.net.Addresses;
import dev.rivumi.gateway.net.Destination;
import dev.rivumi.gateway.net.DownloadMemory;
import dev.rivumi.gateway.net.Refusal;
import dev.rivumi.jetty.io.Content;
import dev.rivumi.jetty.server.Handler;
import dev.rivumi.jetty.server.Request;
import dev.rivumi.jetty.server.Response;
import dev.rivumi.jetty.util.Callback;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends each request to the model proxy, a route or the host proxy. */
final class Dispatcher extends Handler.Abstract {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final String TEXT = "text/plain; charset=utf-8";

    private final ModelProxy models;
    private final HostProxy hosts;
    private final RouteCall.Services routes;
    private final DownloadMemory downloads;

    Dispatcher(ModelProxy models, Upstream upstream, GatewayLimits limits) {
        this.downloads = new DownloadMemory(Runtime.getRuntime().maxMemory() / 8, limits.idleTimeout());
        this.models = models;
        this.hosts = new HostProxy(upstream.anonymous());
        this.routes = new RouteCall.Services(upstream.services(), new RouteUrls(), hosts);
    }

    /** Answers what Jetty could not parse, quoting none of it. */
    static boolean answerMalformed(Request request, Response response, Callback callback) {
        response.getHeaders().put("Content-Type", TEXT);
        Content.Sink.write(response, true, "The gateway cannot read this as an HTTP/1.1 request.\n", callback);
        return true;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        Exchange exchange = new Exchange(request, response);
        try {
            dispatch(exchange);
            exchange.discardUnreadBody();
        } catch (IOException | RuntimeException e) {
            if (e instanceof RuntimeException && exchange.socket().isOpen()) {
                // Only its type and place: the message may quote what a sandbox sent.
                Entrance entrance = exchange.socket().entrance();
                Object caller =
                        entrance == null ? "The TCP port" : entrance.activity().attempt();
                LOG.warn(
                        "{}: a request was dropped: {} at {}",
                        caller,
                        e.getClass().getName(),
                        e.getStackTrace());
            }
            callback.failed(exchange.abort());
            return true;
        }
        callback.succeeded();
        return true;
    }

    private void dispatch(Exchange exchange) throws IOException {
        Entrance entrance = exchange.socket().entrance();
        if (entrance == null) {
            models.serve(exchange);
            return;
        }
        boolean connect = exchange.method().equals("CONNECT");
        String authority =
                Objects.requireNonNullElse(exchange.request().getHttpURI().getAuthority(), "");
        Optional<Destination> destination = Destination.parse(authority, connect ? 443 : 80);
        // Jetty does not tell a proxy request from a plain one, so the host decides: the gateway is on loopback.
        boolean proxied =
                connect || destination.filter(entrance.egress()::allows).isPresent();
        boolean own = !proxied
                && destination
                        .map(Destination::host)
                        .filter(Addresses::isLoopback)
                        .isPresent();
        if (!proxied && exchange.path().startsWith("/v1/") && (own || models.isAuthentic(exchange))) {
            models.serve(exchange);
            return;
        }
        try (DownloadMemory.Place place = connect ? null : downloads.take(entrance, exchange.socket()::isOpen)) {
            if (own && exchange.path().startsWith(Route.PREFIX)) {
                serveRoute(exchange, entrance);
            } else {
                hosts.serve(exchange, entrance, destination.orElseThrow(() -> notAHost(authority)));
            }
        } catch (Refusal refusal) {
            entrance.activity().report(GatewayEvent.Kind.EGRESS_DENIED, refusal);
            refuse(exchange, refusal);
        } catch (IOException e) {
            refuse(exchange, new Refusal(502, "unreachable", "The gateway's own request failed: " + e.getMessage()));
        }
    }

    private void serveRoute(Exchange exchange, Entrance entrance) throws IOException {
        String[] nameAndPath = exchange.path().substring(Route.PREFIX.length()).split("/", 2);
        Route route = entrance.egress()
                .route(nameAndPath[0])
                .orElseThrow(() -> new Refusal(
                        403,
                        "route_not_allowed",
                        "The sandbox has no route named " + Refusal.quote(nameAndPath[0])
                                + ". The operator can add it with Egress.withRoute."));
        new RouteCall(exchange, entrance, route, routes).serve(nameAndPath.length > 1 ? nameAndPath[1] : "");
    }

    private static void refuse(Exchange exchange, Refusal refusal) throws IOException {
        if (exchange.hasReplied() || exchange.hasFailed()) {
            throw exchange.abort();
        }
        exchange.resetReply();
        exchange.send(refusal.status(), TEXT, refusal.text() + "\n");
    }

    private static Refusal notAHost(String authority) {
        return new Refusal(
                403,
                "host_not_allowed",
                Refusal.quote(authority)
                        + " is not a host name or an address in its usual form, so no rule allows it.");
    }
}
