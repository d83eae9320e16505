package dev.rivumi.core.tree;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns streams into {@link Content} that belongs to this process: a request before it is submitted, or what comes out
 * of a sandbox. The first few bytes stay in the heap and the rest go to temporary files without a name. Content lasts
 * for as long as something refers to it, so no collection can take it away and no crash leaves it behind.
 *
 * <p>Not thread-safe, but any number may be in use at once. Closing one leaves its content alone.
 */
public final class Spool implements AutoCloseable {
    private static final int HEAP_BYTES = 128 << 10;
    private static final int BUFFER_BYTES = 64 << 10;

    /** Writes one content. */
    @FunctionalInterface
    public interface Source {
        void writeTo(OutputStream out) throws IOException;
    }

    private final MessageDigest sha256 = Digest.sha256();
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final boolean ownsContent;
    private int heapLeft = HEAP_BYTES;
    private @Nullable SpoolFile file;

    public Spool() {
        this(false);
    }

    private Spool(boolean ownsContent) {
        this.ownsContent = ownsContent;
    }

    /** Returns a spool whose content ends when it is closed, which frees the disk space at once. */
    public static Spool untilClosed() {
        return new Spool(true);
    }

    /** Reads a stream to its end, which the caller has bounded, and leaves it open. */
    public Content add(InputStream in) throws IOException {
        Writer writer = new Writer();
        writer.copy(in);
        return writer.finish();
    }

    public Content write(Source source) throws IOException {
        Writer writer = new Writer();
        source.writeTo(writer);
        return writer.finish();
    }

    @Override
    public void close() {
        if (file != null && ownsContent) {
            file.delete();
        } else if (file != null) {
            file.giveBack();
        }
        file = null;
    }

    private final class Writer extends OutputStream {
        private int buffered;
        private long spilled;

        Writer() {
            sha256.reset();
            if (file != null && !ownsContent && file.isFull()) {
                file = null;
            }
        }

        @Override
        public void write(int value) throws IOException {
            buffer[buffered] = (byte) value;
            advance(1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0, count; done < length; done += count) {
                count = Math.min(length - done, buffer.length - buffered);
                System.arraycopy(bytes, offset + done, buffer, buffered, count);
                advance(count);
            }
        }

        void copy(InputStream in) throws IOException {
            for (int count; (count = in.read(buffer, buffered, buffer.length - buffered)) >= 0; ) {
                advance(count);
            }
        }

        Content finish() throws IOException {
            if (spilled == 0 && buffered <= heapLeft) {
                heapLeft -= buffered;
                return buffered == 0 ? Content.EMPTY : Content.of(Arrays.copyOf(buffer, buffered));
            }
            return spill().lastBytes(spilled, Digest.finish(sha256));
        }

        private void advance(int count) throws IOException {
            buffered += count;
            if (buffered == buffer.length) {
                spill();
            }
        }

        private SpoolFile spill() throws IOException {
            if (file == null) {
                file = ownsContent ? new SpoolFile() : SpoolFile.borrow();
            }
            SpoolFile target = file;
            sha256.update(buffer, 0, buffered);
            target.append(buffer, buffered);
            spilled += buffered;
            buffered = 0;
            return target;
        }
    }
}
