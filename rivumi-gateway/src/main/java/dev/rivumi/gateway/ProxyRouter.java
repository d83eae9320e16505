package dev.rivumi.gateway;

import dev.rivumi.gateway.egress.EgressProxy;
import dev.rivumi.gateway.http.ClientExchange;
import dev.rivumi.gateway.model.ModelProxy;
import dev.rivumi.jetty.server.Handler;
import dev.rivumi.jetty.server.Request;
import dev.rivumi.jetty.server.Response;
import dev.rivumi.jetty.util.Callback;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends each request to the model proxy or the egress proxy. */
final class ProxyRouter extends Handler.Abstract {
    private static final Logger LOG = LoggerFactory.getLogger(ProxyRouter.class);

    private final ModelProxy models;
    private final EgressProxy egress;

    ProxyRouter(ModelProxy models, EgressProxy egress) {
        this.models = models;
        this.egress = egress;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        ClientExchange exchange = new ClientExchange(request, response);
        Entrance entrance = exchange.socket().owner() instanceof Entrance.Sockets sockets ? sockets.entrance() : null;
        try {
            dispatch(exchange, entrance);
            exchange.discardUnreadBody();
        } catch (IOException | RuntimeException e) {
            if (e instanceof RuntimeException && exchange.socket().isOpen()) {
                // Only its type and place: the message may quote what a sandbox sent.

                Object caller =
                        entrance == null ? "The TCP port" : entrance.egress().attempt();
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

    private void dispatch(ClientExchange exchange, @Nullable Entrance entrance) throws IOException {
        if (entrance == null) {
            models.serve(exchange, null);
        } else if (isForModel(exchange, entrance)) {
            models.serve(exchange, entrance.origin());
        } else {
            egress.serve(exchange, entrance.egress());
        }
    }

    private boolean isForModel(ClientExchange exchange, Entrance entrance) {
        return exchange.path().startsWith("/v1/")
                && switch (EgressProxy.addresseeOf(exchange, entrance.egress().rules())) {
                    case GATEWAY -> true;
                    case PROXY -> false;
                    case OTHER -> models.isAuthentic(exchange, entrance.origin());
                };
    }
}
