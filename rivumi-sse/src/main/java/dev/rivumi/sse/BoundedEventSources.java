package dev.rivumi.sse;

import java.util.Objects;
import okhttp3.Call;
import okhttp3.Request;
import okhttp3.sse.EventSource;

/**
 * Stands in for okhttp-sse's {@code EventSources}, with this module's decoder and its caps. The application adds
 * okhttp-sse to its own dependencies; no other public class here needs it.
 *
 * <p>Listeners are called as okhttp-sse calls them: on OkHttp's dispatcher, with null for an absent id or type, ending
 * in exactly one of {@code onClosed} and {@code onFailure}. A stream that breaks the options fails with {@link
 * SseException}.
 */
public final class BoundedEventSources {
    private BoundedEventSources() {}

    /** Returns a factory that decodes with {@link SseOptions#whatwg()}. */
    public static EventSource.Factory createFactory(Call.Factory client) {
        return createFactory(client, SseOptions.whatwg());
    }

    /** Returns a factory that decodes with the given options. It is safe for many threads. */
    public static EventSource.Factory createFactory(Call.Factory client, SseOptions options) {
        Objects.requireNonNull(client, "client");
        Objects.requireNonNull(options, "options");
        return (request, listener) -> {
            Request accepting = request.header("Accept") != null
                    ? request
                    : request.newBuilder().header("Accept", "text/event-stream").build();
            Call call = client.newCall(accepting);
            BoundedEventSource source = new BoundedEventSource(call, options, listener);
            call.enqueue(source);
            return source;
        };
    }
}
