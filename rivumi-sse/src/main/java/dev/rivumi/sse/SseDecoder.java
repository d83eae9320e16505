package dev.rivumi.sse;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/**
 * Decodes a stream that arrives as chunks of bytes, for callers that must not block. The events and errors are those of
 * {@link SseReader}, however the bytes are split.
 *
 * <p>Use it from one thread at a time. It keeps no reference to a chunk.
 */
public final class SseDecoder {
    /** Receives each event on the feeding thread, as soon as its last byte is fed. */
    @FunctionalInterface
    public interface Listener {
        /** Handles one event. An exception reaches the caller of {@code feed}, and ends the decoder. */
        void onEvent(SseEvent event) throws IOException;
    }

    private final LineBuffer lines;
    private final EventParser parser;
    private final Listener listener;
    private boolean ready = true;

    private SseDecoder(SseOptions options, Listener listener) {
        this.lines = new LineBuffer(options);
        this.parser = new EventParser(options, lines);
        this.listener = Objects.requireNonNull(listener, "listener");
    }

    /** Returns a decoder for one stream. */
    public static SseDecoder create(SseOptions options, Listener listener) {
        return new SseDecoder(options, listener);
    }

    /** Feeds a whole array. See {@link #feed(ByteBuffer)}. */
    public void feed(byte[] chunk) throws IOException {
        feed(ByteBuffer.wrap(chunk));
    }

    /** Feeds part of an array. See {@link #feed(ByteBuffer)}. */
    public void feed(byte[] chunk, int offset, int length) throws IOException {
        feed(ByteBuffer.wrap(chunk, offset, length));
    }

    /**
     * Consumes the chunk's remaining bytes, and gives the listener the events that they complete.
     *
     * @throws SseException if the stream breaks the options, once every event before that point has been delivered.
     *     Later calls fail in the same way.
     * @throws IOException if the listener throws it
     * @throws IllegalStateException if called after {@link #finish()}, after the listener threw, or by the listener
     */
    public void feed(ByteBuffer chunk) throws IOException {
        begin();
        while (chunk.hasRemaining()) {
            lines.fill(chunk);
            for (SseEvent event = parser.next(); event != null; event = parser.next()) {
                listener.onEvent(event);
            }
        }
        ready = true;
    }

    /**
     * Marks the end of the stream. It delivers no event.
     *
     * @throws SseException if the options are strict and the stream ended inside an event
     */
    public void finish() throws SseException {
        begin();
        parser.finish();
    }

    /** Returns the id to send as {@code Last-Event-ID} on reconnecting; empty if there is none. */
    public String lastEventId() {
        return parser.lastEventId();
    }

    /** Returns the latest reconnection delay that the server has asked for. */
    public Optional<Duration> retry() {
        return parser.retry();
    }

    private void begin() throws SseException {
        parser.checkNotFailed();
        if (!ready) {
            throw new IllegalStateException(
                    "The decoder has finished, or its listener threw or is still running. Create one for each stream.");
        }
        ready = false;
    }
}
