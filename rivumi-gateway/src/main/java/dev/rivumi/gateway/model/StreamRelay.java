package dev.rivumi.gateway.model;

import dev.rivumi.gateway.dialect.Reply;
import dev.rivumi.sse.SseDecoder;
import dev.rivumi.sse.SseEncoder;
import dev.rivumi.sse.SseEvent;
import dev.rivumi.sse.SseOptions;
import java.io.IOException;
import java.util.Optional;
import okio.BufferedSource;

/** Passes a provider's events on as they arrive. Each is read whole before the agent sees any of it. */
final class StreamRelay {
    private static final int READ_BYTES = 8 << 10;

    private final EventWriter writer;
    private final Reply reply;
    private final Runnable beforeLastEvent;
    private final SseDecoder decoder;
    private boolean bytesEnded;

    /** {@code beforeLastEvent} runs once the provider has said that it is done or has failed. */
    StreamRelay(EventWriter writer, Reply reply, long maxBytes, Runnable beforeLastEvent) {
        this.writer = writer;
        this.reply = reply;
        this.beforeLastEvent = beforeLastEvent;
        this.decoder = SseDecoder.create(SseOptions.whatwg().withMaxStreamBytes(maxBytes), this::onEvent);
    }

    /**
     * Relays the stream.
     *
     * @throws IOException if it does not end as its API says it must; the reply is then unfinished
     */
    void relay(BufferedSource source) throws IOException {
        try {
            readEvents(source);
            if (!reply.hasEnded()) {
                throw new IOException("The stream ended before its last event.");
            }
        } catch (IOException | RuntimeException e) {
            writer.flush(); // The events before the fault are good.
            throw e;
        }
        writer.finish();
    }

    private void readEvents(BufferedSource source) throws IOException {
        byte[] chunk = new byte[READ_BYTES];
        while (!isOver()) {
            writer.flushSoon();
            int count = source.read(chunk);
            if (count < 0) {
                onEndOfBytes();
                return;
            }
            decoder.feed(chunk, 0, count);
        }
    }

    /** Some compatible servers leave out the blank line after the last event, or the last event after the usage. */
    private void onEndOfBytes() throws IOException {
        bytesEnded = true;
        decoder.feed(new byte[] {'\n', '\n'});
        if (!isOver()) {
            reply.onEndOfBytes();
            if (reply.hasEnded()) {
                beforeLastEvent.run();
            }
        }
    }

    private void onEvent(SseEvent event) {
        if (isOver()) {
            return;
        }
        String type = event.type().equals("message") ? "" : event.type();
        Optional<String> data = reply.onEvent(type, event.data());
        if (isOver()) {
            beforeLastEvent.run();
        } else if (bytesEnded) {
            return; // It was cut short.
        }
        data.ifPresent(text -> writer.add(SseEncoder.event(type, text)));
    }

    private boolean isOver() {
        return reply.hasEnded() || reply.error().isPresent();
    }
}
