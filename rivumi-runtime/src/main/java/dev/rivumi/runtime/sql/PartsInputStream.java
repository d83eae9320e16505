package dev.rivumi.runtime.sql;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Optional;

/** Streams a value that is kept in numbered rows, with only one of them in the heap. */
public final class PartsInputStream extends InputStream {
    /** Reads a part, counted from 0; there is none past the end. */
    @FunctionalInterface
    public interface Parts {
        Optional<byte[]> read(int part) throws IOException;
    }

    private final Parts parts;
    private ByteBuffer current = ByteBuffer.allocate(0);
    private int next;

    public PartsInputStream(Parts parts) {
        this.parts = parts;
    }

    @Override
    public int read() throws IOException {
        return fill() ? current.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, current.remaining());
        current.get(bytes, offset, count);
        return count;
    }

    private boolean fill() throws IOException {
        if (!current.hasRemaining()) {
            parts.read(next).ifPresent(part -> {
                current = ByteBuffer.wrap(part);
                next++;
            });
        }
        return current.hasRemaining();
    }
}
