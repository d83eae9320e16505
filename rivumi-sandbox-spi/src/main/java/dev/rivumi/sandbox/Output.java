package dev.rivumi.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;

/** What was kept of one output stream: all of it, or its head and tail if it passed the cap. Immutable. */
public final class Output {
    private final byte[] kept;
    private final int headLength;
    private final long totalBytes;

    private Output(byte[] kept, int headLength, long totalBytes) {
        this.kept = kept;
        this.headLength = headLength;
        this.totalBytes = totalBytes;
    }

    /** Returns whole output that holds the text as UTF-8. */
    public static Output of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new Output(bytes, bytes.length, bytes.length);
    }

    /** Returns a collector that keeps at most {@code maxBytes}, for backends to feed. */
    public static Collector collector(int maxBytes) {
        return new Collector(maxBytes);
    }

    /** Returns a copy of the bytes kept; if {@link #truncated()}, the tail directly follows the head. */
    public byte[] bytes() {
        return kept.clone();
    }

    /** Returns it as UTF-8 text, with U+FFFD for invalid bytes and a line that marks any cut. */
    public String text() {
        if (!truncated()) {
            return new String(kept, UTF_8);
        }
        return new String(kept, 0, headLength, UTF_8)
                + "\n[... " + (totalBytes - kept.length) + " bytes omitted ...]\n"
                + new String(kept, headLength, kept.length - headLength, UTF_8);
    }

    /** Returns whether bytes were dropped from the middle. */
    public boolean truncated() {
        return totalBytes > kept.length;
    }

    /** Returns how many bytes the command wrote. */
    public long totalBytes() {
        return totalBytes;
    }

    /** Gives only the size, because the content is untrusted and may be private. */
    @Override
    public String toString() {
        return totalBytes + " bytes";
    }

    /** Keeps the head and tail of a stream in memory bounded by the cap. Not thread-safe. */
    public static final class Collector {
        private final int maxHead;
        private final int maxTail;
        private byte[] head = new byte[0];
        private byte[] ring = new byte[0];
        private long total;

        private Collector(int maxBytes) {
            if (maxBytes < 0) {
                throw new IllegalArgumentException("An output cap must not be negative.");
            }
            maxTail = maxBytes / 2;
            maxHead = maxBytes - maxTail;
        }

        /** Adds the next bytes of the stream. */
        public void add(byte[] bytes, int offset, int length) {
            Objects.checkFromIndexSize(offset, length, bytes.length);
            int forHead = (int) Math.min(length, Math.max(0, maxHead - total));
            if (forHead > 0) {
                head = grown(head, total + forHead, maxHead);
                System.arraycopy(bytes, offset, head, (int) total, forHead);
            }
            total += length;
            int forTail = Math.min(length - forHead, maxTail);
            if (forTail > 0) {
                ring = grown(ring, total - maxHead, maxTail);
                int from = offset + length - forTail;
                int at = (int) ((total - maxHead - forTail) % maxTail);
                int beforeWrap = Math.min(forTail, maxTail - at);
                System.arraycopy(bytes, from, ring, at, beforeWrap);
                System.arraycopy(bytes, from + beforeWrap, ring, 0, forTail - beforeWrap);
            }
        }

        /** Returns what has been kept so far. */
        public Output toOutput() {
            int headLength = (int) Math.min(total, maxHead);
            int tailLength = (int) Math.min(total - headLength, maxTail);
            byte[] kept = Arrays.copyOf(head, headLength + tailLength);
            if (tailLength > 0) {
                int oldest = (int) ((total - maxHead - tailLength) % maxTail);
                System.arraycopy(ring, oldest, kept, headLength, tailLength - oldest);
                System.arraycopy(ring, 0, kept, kept.length - oldest, oldest);
            }
            return new Output(kept, headLength, total);
        }

        private static byte[] grown(byte[] buffer, long needed, int most) {
            if (buffer.length >= Math.min(needed, most)) {
                return buffer;
            }
            return Arrays.copyOf(buffer, (int) Math.min(most, Math.max(needed, 2L * buffer.length)));
        }
    }
}
