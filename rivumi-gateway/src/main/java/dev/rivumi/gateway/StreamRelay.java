package dev.rivumi.gateway;

import dev.rivumi.gateway.dialect.KeyFilter;
import dev.rivumi.gateway.dialect.Reply;
import dev.rivumi.sse.SseDecoder;
import dev.rivumi.sse.SseEncoder;
import dev.rivumi.sse.SseEvent;
import dev.rivumi.sse.SseOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import okio.BufferedSource;

/**
 * Passes a provider's events on as they arrive. Only whole events go out, so each is read before the agent sees any of
 * it; those that arrived together go out in one write.
 */
final class StreamRelay {
    private static final int READ_BYTES = 8 << 10;
    private static final long HEARTBEAT_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Exchange exchange;
    private final Reply reply;
    private final KeyFilter keyFilter;
    private final SseDecoder decoder;
    private final ByteArrayOutputStream batch = new ByteArrayOutputStream();
    private long lastWrite = System.nanoTime();

    StreamRelay(Exchange exchange, Reply reply, KeyFilter keyFilter, long maxBytes) {
        this.exchange = exchange;
        this.reply = reply;
        this.keyFilter = keyFilter;
        this.decoder = SseDecoder.create(SseOptions.whatwg().withMaxStreamBytes(maxBytes), this::onEvent);
    }

    /**
     * Relays the stream, and runs {@code beforeLastEvent} once the provider has said that it is done or has failed.
     *
     * @throws IOException if the stream does not end as its API says it must; the reply is then unfinished
     */
    void relay(BufferedSource source, Runnable beforeLastEvent) throws IOException {
        exchange.replyHeaders().put("Content-Type", "text/event-stream").put("Cache-Control", "no-cache");
        exchange.begin(200, -1);
        flush();
        try {
            readEvents(source);
        } catch (IOException e) {
            flush(); // The events before the fault are good.
            throw e;
        }
        beforeLastEvent.run();
        if (!reply.hasEnded()) {
            flush();
            throw new IOException("It sent an error event.");
        }
        byte[] last = takeBatch();
        exchange.finish(last, last.length);
    }

    private void readEvents(BufferedSource source) throws IOException {
        byte[] chunk = new byte[READ_BYTES];
        while (true) {
            int count = source.read(chunk);
            if (count < 0) {
                reply.onEndOfBytes();
                if (!reply.hasEnded()) {
                    throw new IOException("The stream ended before its last event.");
                }
                return;
            }
            decoder.feed(chunk, 0, count);
            if (isOver()) {
                return;
            }
            if (batch.size() == 0 && System.nanoTime() - lastWrite > HEARTBEAT_NANOS) {
                batch.writeBytes(SseEncoder.comment("")); // Stands for the provider's comments, which are not decoded.
            }
            if (batch.size() > 0) {
                flush();
            }
        }
    }

    private void onEvent(SseEvent event) {
        if (!isOver()) {
            String type = event.type().equals("message") ? "" : event.type();
            reply.onEvent(type, event.data()).ifPresent(data -> batch.writeBytes(SseEncoder.event(type, data)));
        }
    }

    private boolean isOver() {
        return reply.hasEnded() || reply.error().isPresent();
    }

    private void flush() throws IOException {
        byte[] bytes = takeBatch();
        exchange.write(bytes, bytes.length);
        lastWrite = System.nanoTime();
    }

    private byte[] takeBatch() {
        byte[] bytes = batch.toByteArray();
        batch.reset();
        keyFilter.inContent(bytes);
        return bytes;
    }
}
