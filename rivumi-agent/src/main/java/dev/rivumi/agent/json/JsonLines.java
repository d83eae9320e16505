package dev.rivumi.agent.json;

import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/** Finds the lines of a stream that are JSON objects. Other lines, and overlong ones, are skipped. Not thread-safe. */
public final class JsonLines {
    private static final int MAX_LINE_BYTES = 2 << 20;

    private final Consumer<JsonValue> consumer;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    public JsonLines(Consumer<JsonValue> consumer) {
        this.consumer = consumer;
    }

    public void add(byte[] bytes) {
        int start = 0;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == '\n') {
                append(bytes, start, i);
                endLine();
                start = i + 1;
            }
        }
        append(bytes, start, bytes.length);
    }

    /** Takes what has come since the last line as a line, as at the end of the stream. */
    public void endLine() {
        byte[] bytes = line.toByteArray();
        line.reset();
        if (bytes.length > 0 && bytes.length <= MAX_LINE_BYTES && bytes[0] == '{') {
            JsonValue json = JsonValue.parseOrNull(bytes);
            if (json.isObject()) {
                consumer.accept(json);
            }
        }
    }

    private void append(byte[] bytes, int from, int to) {
        line.write(bytes, from, Math.min(to - from, MAX_LINE_BYTES + 1 - line.size()));
    }
}
