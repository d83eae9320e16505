package dev.rivumi.gateway.model;

import dev.rivumi.gateway.dialect.KeyFilter;
import dev.rivumi.gateway.http.ClientExchange;
import dev.rivumi.sse.SseEncoder;
import java.io.IOException;
import java.time.Duration;
import okio.Buffer;

/**
 * Writes encoded events to the client. One that follows a pause goes out at once; those of a burst share a write, at
 * most a millisecond late. A write blocks while holding the lock, which passes the client's back-pressure to the reader.
 */
final class EventWriter {
    private static final Duration BURST = Duration.ofMillis(1);
    private static final Duration HEARTBEAT = Duration.ofSeconds(10);
    private static final int BATCH_BYTES = 32 << 10;

    private final ClientExchange exchange;
    private final KeyFilter keyFilter;
    private final Buffer batch = new Buffer();
    private long lastWrite = System.nanoTime();
    private boolean due = true;
    private boolean scheduled;

    /** Sets up the reply, whose head is then due like an event. */
    EventWriter(ClientExchange exchange, KeyFilter keyFilter) {
        this.exchange = exchange;
        this.keyFilter = keyFilter;
        exchange.replyHeaders().put("Content-Type", "text/event-stream").put("Cache-Control", "no-cache");
        exchange.begin(200, -1);
    }

    /** Writes the relay's events. If it throws, the reply is unfinished. */
    void writeAll(StreamRelay relay) throws IOException {
        try {
            relay.run(this::add, this::flushSoon);
        } catch (IOException | RuntimeException e) {
            flush(); // The events before the fault are good.
            throw e;
        }
        finish();
    }

    private synchronized void add(byte[] event) {
        batch.write(event);
        due = true;
    }

    private synchronized void flushSoon() throws IOException {
        long silence = System.nanoTime() - lastWrite;
        if (!due && silence > HEARTBEAT.toNanos()) {
            add(SseEncoder.comment("")); // The provider sent something, and its own comments are not decoded.
        }
        if (silence > BURST.toNanos() || batch.size() >= BATCH_BYTES) {
            flush();
        } else if (due && !scheduled) {
            scheduled = true;
            exchange.runAfter(BURST, this::flushLate);
        }
    }

    private synchronized void flush() throws IOException {
        if (due) {
            byte[] bytes = take();
            exchange.write(bytes, bytes.length);
            lastWrite = System.nanoTime();
        }
    }

    private synchronized void finish() throws IOException {
        byte[] bytes = take();
        exchange.finish(bytes, bytes.length);
    }

    private synchronized void flushLate() {
        scheduled = false;
        try {
            flush();
        } catch (IOException e) {
            exchange.socket().close(); // Which wakes the reader.
        }
    }

    private byte[] take() {
        byte[] bytes = batch.readByteArray();
        due = false;
        keyFilter.inContent(bytes);
        return bytes;
    }
}
