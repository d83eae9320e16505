package dev.rivumi.gateway.model;

import dev.rivumi.gateway.dialect.ProviderReply;
import dev.rivumi.sse.SseDecoder;
import dev.rivumi.sse.SseEncoder;
import dev.rivumi.sse.SseEvent;
import dev.rivumi.sse.SseOptions;
import java.io.Flushable;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import okio.BufferedSource;

/** Passes a provider's events on as they arrive. Each is read whole before the agent sees any of it. */
final class StreamRelay {
    private static final int READ_BYTES = 8 << 10;

    private final BufferedSource source;
    private final ProviderReply reply;
    private final long maxBytes;
    private final Runnable beforeLastEvent;
    private boolean bytesEnded;

    /** {@code beforeLastEvent} runs once the provider has said that it is done or has failed. */
    StreamRelay(BufferedSource source, ProviderReply reply, long maxBytes, Runnable beforeLastEvent) {
        this.source = source;
        this.reply = reply;
        this.maxBytes = maxBytes;
        this.beforeLastEvent = beforeLastEvent;
    }

    /**
     * Gives the agent each event, encoded again.
     *
     * @throws IOException if the stream does not end as its API says it must
     */
    void run(Consumer<byte[]> agent, Flushable beforeEachRead) throws IOException {
        SseDecoder decoder =
                SseDecoder.create(SseOptions.whatwg().withMaxStreamBytes(maxBytes), event -> pass(event, agent));
        byte[] chunk = new byte[READ_BYTES];
        while (!isOver() && !bytesEnded) {
            beforeEachRead.flush();
            int count = source.read(chunk);
            if (count < 0) {
                onEndOfBytes(decoder);
            } else {
                decoder.feed(chunk, 0, count);
            }
        }
        if (!reply.hasEnded()) {
            throw new IOException("The stream ended before its last event.");
        }
    }

    /** Some compatible servers leave out the blank line after the last event, or the last event after the usage. */
    private void onEndOfBytes(SseDecoder decoder) throws IOException {
        bytesEnded = true;
        decoder.feed(new byte[] {'\n', '\n'});
        if (!isOver()) {
            reply.onEndOfBytes();
            if (reply.hasEnded()) {
                beforeLastEvent.run();
            }
        }
    }

    private void pass(SseEvent event, Consumer<byte[]> agent) {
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
        data.ifPresent(text -> agent.accept(SseEncoder.event(type, text)));
    }

    private boolean isOver() {
        return reply.hasEnded() || reply.error().isPresent();
    }
}
