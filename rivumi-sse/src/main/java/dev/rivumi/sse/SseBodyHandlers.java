package dev.rivumi.sse;

import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscribers;
import java.util.Objects;
import java.util.concurrent.Flow;
import java.util.regex.Pattern;

/** Reads event streams with {@code java.net.http}. No other class here needs that module. */
public final class SseBodyHandlers {
    private static final Pattern EVENT_STREAM = Pattern.compile("(?i)text/event-stream\\s*(;.*)?");

    private SseBodyHandlers() {}

    /**
     * Returns a handler whose body publishes the events to one subscriber, as {@link SseFlow#decode} does. The response
     * arrives with its headers. Always subscribe, if only to cancel, since that is what frees the connection.
     *
     * <p>If the status is not 2xx or the content is no event stream, the subscriber gets an {@link java.io.IOException}
     * that says so, and the body is not read. A 204 is a stream without events.
     */
    @SuppressWarnings("exports") // Not transitive, so that those who do not call this need not have the module.
    public static HttpResponse.BodyHandler<Flow.Publisher<SseEvent>> ofPublisher(SseOptions options) {
        Objects.requireNonNull(options, "options");
        return response -> BodySubscribers.mapping(BodySubscribers.ofPublisher(), body -> {
            int status = response.statusCode();
            String type = response.headers().firstValue("Content-Type").orElse("none");
            if (status == 204
                    || (status / 100 == 2 && EVENT_STREAM.matcher(type).matches())) {
                return SseFlow.decode(body, options);
            }
            String refusal = "Expected an event stream, but the status is " + status + " and the type is " + type + ".";
            return subscriber -> body.subscribe(EventSubscription.refusing(refusal, options, subscriber));
        });
    }
}
