package dev.rivumi.sse;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;

/**
 * A cap on decoded bytes: decode any framing into this stream, and the framing's own size does not count.
 *
 * <p>Exactly the cap passes. A write that would exceed it writes nothing and throws {@link ContentTooLargeException}, as
 * does every later write, so the output never has a gap. Use it from one thread at a time.
 */
public final class CappedOutputStream extends OutputStream {
    private final OutputStream out;
    private final long maxBytes;
    private long written;
    private boolean exceeded;

    /** Wraps {@code out}, which is flushed and closed with this stream. The cap may be 0. */
    public CappedOutputStream(OutputStream out, long maxBytes) {
        if (maxBytes < 0) {
            throw new IllegalArgumentException("The cap cannot be negative, but is " + maxBytes);
        }
        this.out = Objects.requireNonNull(out, "out");
        this.maxBytes = maxBytes;
    }

    /** Returns the number of bytes written so far. */
    public long written() {
        return written;
    }

    @Override
    public void write(int b) throws IOException {
        checkRoomFor(1);
        out.write(b);
        written++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        checkRoomFor(length);
        out.write(bytes, offset, length);
        written += length;
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    void checkRoomFor(long length) throws ContentTooLargeException {
        exceeded |= length > maxBytes - written;
        if (exceeded) {
            throw new ContentTooLargeException(maxBytes);
        }
    }
}
