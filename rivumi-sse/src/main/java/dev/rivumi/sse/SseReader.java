package dev.rivumi.sse;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Pulls events from an input stream. It buffers by itself, and never waits for input while it holds a whole event.
 *
 * <p>Use it from one thread at a time; only {@link #close()} may be called from any. It waits as long as the stream
 * does, so set timeouts there.
 */
public final class SseReader implements Closeable {
    private final InputStream in;
    private final LineBuffer lines;
    private final EventParser parser;
    private boolean ended;
    private volatile boolean closed;

    private SseReader(InputStream in, SseOptions options) {
        this.in = Objects.requireNonNull(in, "in");
        this.lines = new LineBuffer(options);
        this.parser = new EventParser(options, lines);
    }

    /** Returns a reader that owns {@code in}. Nothing is read yet. */
    public static SseReader open(InputStream in, SseOptions options) {
        return new SseReader(in, options);
    }

    /**
     * Returns the next event, or null at the end of the stream.
     *
     * @throws SseException if the stream breaks the options, once every event before that point has been returned.
     *     Later calls fail in the same way.
     * @throws IOException if the input stream fails. Nothing is lost, so the call may be repeated after a timeout.
     */
    public @Nullable SseEvent next() throws IOException {
        if (closed) {
            throw new IOException("The SseReader is closed.");
        }
        while (!ended) {
            SseEvent event = parser.next();
            if (event != null) {
                return event;
            }
            ended = !lines.fill(in);
        }
        parser.finish();
        return null;
    }

    /** Returns the id to send as {@code Last-Event-ID} on reconnecting; empty if there is none. */
    public String lastEventId() {
        return parser.lastEventId();
    }

    /** Returns the latest reconnection delay that the server has asked for. */
    public Optional<Duration> retry() {
        return parser.retry();
    }

    /** Closes the input stream. */
    @Override
    public void close() throws IOException {
        closed = true;
        in.close();
    }
}
