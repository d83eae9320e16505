package dev.rivumi.sse;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Flow;

/** Decodes a {@link Flow} of bytes into one of events, with back-pressure. It needs no HTTP client. */
public final class SseFlow {
    private SseFlow() {}

    /**
     * Returns the events of a body, such as the one from {@code BodyHandlers.ofPublisher()}. Each subscriber subscribes
     * to the body in turn.
     *
     * <p>Bytes are requested only while an event is wanted, and one event at most is decoded ahead. Cancelling cancels
     * the body. A stream that breaks the options is cancelled too, and fails with {@link SseException} once every event
     * before that point has been requested and delivered.
     */
    public static Flow.Publisher<SseEvent> decode(Flow.Publisher<List<ByteBuffer>> body, SseOptions options) {
        Objects.requireNonNull(body, "body");
        Objects.requireNonNull(options, "options");
        return subscriber -> body.subscribe(new EventSubscription(options, subscriber));
    }
}
