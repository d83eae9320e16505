package dev.rivumi.agent.model;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.ModelException.Kind;
import dev.rivumi.agent.model.WireFormat.Assembly;
import dev.rivumi.sse.SseDecoder;
import dev.rivumi.sse.SseEvent;
import dev.rivumi.sse.SseOptions;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the body of a model's reply, within bounds: one JSON value, or a stream of events. */
final class ReplyBodies {
    private static final int MAX_REPLY_BYTES = 8 << 20;
    private static final SseOptions STREAM_LIMITS = SseOptions.whatwg()
            .withMaxLineBytes(MAX_REPLY_BYTES)
            .withMaxEventBytes(MAX_REPLY_BYTES)
            .withMaxStreamBytes(32 << 20);

    private ReplyBodies() {}

    static JsonValue assemble(InputStream stream, Assembly assembly) throws IOException, ModelException {
        List<SseEvent> arrived = new ArrayList<>();
        SseDecoder decoder = SseDecoder.create(STREAM_LIMITS, arrived::add);
        byte[] chunk = new byte[8 << 10];
        try (stream) {
            for (int count; (count = stream.read(chunk)) >= 0; arrived.clear()) {
                decoder.feed(chunk, 0, count);
                for (SseEvent event : arrived) {
                    add(event, assembly);
                }
            }
        }
        return assembly.whole().orElseThrow(() -> new IOException("The stream ended before its last event."));
    }

    private static void add(SseEvent event, Assembly assembly) throws IOException, ModelException {
        if (event.data().equals("[DONE]")) {
            assembly.addDone();
        } else if (!event.data().isBlank()) {
            JsonValue json = JsonValue.parseOrNull(event.data());
            if (json.isNull() && !event.type().equals("ping")) {
                throw new IOException("An event is not JSON, so a part of the reply may be lost.");
            }
            ProviderErrors.requireNoError(event.type().equals("error") ? json.with("type", "error") : json);
            assembly.add(json);
        }
    }

    static JsonValue read(@Nullable InputStream stream) throws IOException, ModelException {
        if (stream == null) {
            return JsonValue.NULL;
        }
        try (stream) {
            byte[] bytes = stream.readNBytes(MAX_REPLY_BYTES + 1);
            if (bytes.length > MAX_REPLY_BYTES) {
                throw new ModelException(Kind.FINAL, "The model's reply is longer than " + MAX_REPLY_BYTES + " bytes.");
            }
            return JsonValue.parseOrNull(bytes);
        }
    }
}
