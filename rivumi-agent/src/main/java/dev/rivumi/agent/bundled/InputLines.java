package dev.rivumi.agent.bundled;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.agent.json.JsonValue;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** A program's input, to which JSON lines are added while it runs. It ends when its reader is interrupted or it is closed. */
final class InputLines extends InputStream {
    private static final byte[] END = {};

    private final BlockingQueue<byte[]> lines = new ArrayBlockingQueue<>(1);
    private ByteBuffer current = ByteBuffer.wrap(END);

    /** The loop reads each line before it asks for another, so what a flood of questions adds is dropped. */
    void add(JsonValue line) {
        lines.offer((line + "\n").getBytes(UTF_8));
    }

    @Override
    public int read() {
        return fill() ? Byte.toUnsignedInt(current.get()) : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, current.remaining());
        current.get(bytes, offset, count);
        return count;
    }

    @Override
    public void close() {
        lines.clear();
        lines.offer(END);
    }

    private boolean fill() {
        try {
            if (!current.hasRemaining()) {
                current = ByteBuffer.wrap(lines.take());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return current.hasRemaining();
    }
}
