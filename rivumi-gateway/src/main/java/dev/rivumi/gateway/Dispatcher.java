package dev.rivumi.gateway;

import dev.rivumi.gateway.net.Refusal;
import java.io.IOException;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends each request to the model proxy, a route or the egress proxy. */
final class Dispatcher extends Handler.Abstract {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    private final ModelProxy models;

    Dispatcher(ModelProxy models, Upstream upstream) {
        this.models = models;
    }

    /** Answers what Jetty could not parse, quoting none of it. */
    static boolean answerMalformed(Request request, Response response, Callback callback) {
        response.getHeaders().put("Content-Type", "text/plain");
        Content.Sink.write(response, true, "The gateway cannot read this as an HTTP/1.1 request.\n", callback);
        return true;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        Exchange exchange = new Exchange(request, response);
        try {
            models.serve(exchange);
        } catch (IOException | RuntimeException e) {
            if (e instanceof RuntimeException && exchange.socket().isOpen()) {
                // Only its type and place: the message may quote what a sandbox sent.
                LOG.warn("The gateway dropped a request: {} at {}", e.getClass().getName(), e.getStackTrace());
            }
            callback.failed(exchange.abort());
            return true;
        }
        exchange.socket().cancelOnClose(null);
        callback.succeeded();
        return true;
    }
}
