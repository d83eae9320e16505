package dev.rivumi.sse;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Cuts a stream into lines at CR, LF and CRLF, drops its byte order mark, and enforces the caps on line and stream.
 *
 * <p>Time is linear because the search resumes where it stopped, and a line is moved once, plus once per doubling.
 */
final class LineBuffer {
    private static final int INITIAL_SIZE = 8192;
    private static final int LARGEST_KEPT_SIZE = 1 << 20;
    private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private final int maxLineBytes;
    private final long maxStreamBytes;
    private long streamBytes;
    private boolean overStreamCap;

    // The unread bytes are [start, end), and [start, searched) holds no line end.
    private byte[] bytes = new byte[INITIAL_SIZE];
    private int start;
    private int searched;
    private int end;

    private int lineStart;
    private int lineEnd;
    private boolean mayStartWithBom = true;
    private boolean afterCr;

    LineBuffer(SseOptions options) {
        maxLineBytes = options.maxLineBytes();
        maxStreamBytes = options.maxStreamBytes();
    }

    /** Reads once, and returns false at the end of the stream. Call only after {@link #nextLine} returned false. */
    boolean fill(InputStream in) throws IOException {
        makeRoom();
        int count = in.read(bytes, end, bytes.length - end);
        if (count < 0) {
            return false;
        }
        accept(count);
        return true;
    }

    /** Takes as much of the chunk as fits. Call only after {@link #nextLine} returned false. */
    void fill(ByteBuffer chunk) {
        makeRoom();
        int count = Math.min(chunk.remaining(), bytes.length - end);
        chunk.get(bytes, end, count);
        accept(count);
    }

    /** Moves to the next line, or returns false if more input is needed first. */
    boolean nextLine() throws SseException {
        if (!mayStartWithBom || skipBom()) {
            skipLfAfterCr();
            searched = findLineEnd(bytes, searched, end);
            if (searched - start > maxLineBytes) {
                throw SseException.overCap(
                        SseException.Kind.LINE_TOO_LONG,
                        "A line of the event stream",
                        maxLineBytes,
                        "bytes",
                        "withMaxLineBytes");
            }
            if (searched < end) {
                lineStart = start;
                lineEnd = searched;
                skipLineEnd();
                return true;
            }
        }
        if (overStreamCap) {
            throw SseException.overCap(
                    SseException.Kind.STREAM_TOO_LARGE,
                    "The event stream",
                    maxStreamBytes,
                    "bytes",
                    "withMaxStreamBytes");
        }
        return false;
    }

    /** Skips the next line if it has arrived and is blank. The current line stays current. */
    boolean skipBlankLine() {
        skipLfAfterCr();
        if (start == end || !isLineEnd(bytes[start])) {
            return false;
        }
        skipLineEnd();
        return true;
    }

    /** Moves to what follows the last line end, and returns false if nothing does. */
    boolean unfinishedLine() {
        lineStart = start;
        lineEnd = end;
        return start < end;
    }

    /** The array that holds the current line, until the next fill. */
    byte[] bytes() {
        return bytes;
    }

    int lineStart() {
        return lineStart;
    }

    int lineEnd() {
        return lineEnd;
    }

    /** Bytes up to the cap are still decoded, so that the events before the error do not depend on the splits. */
    private void accept(int count) {
        int allowed = (int) Math.min(count, maxStreamBytes - streamBytes);
        overStreamCap = allowed < count;
        streamBytes += allowed;
        end += allowed;
    }

    private void makeRoom() {
        int unread = end - start;
        if (unread > 0 && end < bytes.length) {
            return;
        }
        byte[] target = bytes;
        if (unread == 0 && bytes.length > LARGEST_KEPT_SIZE) {
            target = new byte[INITIAL_SIZE];
        } else if (unread > bytes.length / 2 && bytes.length <= maxLineBytes) {
            long doubled = 2L * bytes.length;
            target = new byte[doubled < maxLineBytes ? (int) doubled : maxLineBytes + INITIAL_SIZE];
        }
        System.arraycopy(bytes, start, target, 0, unread);
        bytes = target;
        searched -= start;
        end = unread;
        start = 0;
    }

    /** Returns false while the bytes so far could still become a byte order mark. */
    private boolean skipBom() {
        int known = Math.min(end, BOM.length);
        if (Arrays.equals(bytes, 0, known, BOM, 0, known)) {
            if (known < BOM.length) {
                return false;
            }
            start = known;
            searched = known;
        }
        mayStartWithBom = false;
        return true;
    }

    private void skipLineEnd() {
        afterCr = bytes[searched] == '\r';
        start = ++searched;
    }

    private void skipLfAfterCr() {
        if (afterCr && start < end) {
            afterCr = false;
            if (bytes[start] == '\n') {
                searched = ++start;
            }
        }
    }

    /** Returns the index of the first CR or LF, or {@code to}. Looks at eight bytes at a time. */
    private static int findLineEnd(byte[] bytes, int from, int to) {
        int i = from;
        for (; i < to - 7; i += Long.BYTES) {
            long word = (long) WORDS.get(bytes, i);
            // Flags every byte up to CR. A borrow can flag a neighbour too, so each is checked.
            for (long flags = (word - ONES * ('\r' + 1)) & ~word & HIGH_BITS; flags != 0; flags &= flags - 1) {
                int candidate = i + (Long.numberOfTrailingZeros(flags) >>> 3);
                if (isLineEnd(bytes[candidate])) {
                    return candidate;
                }
            }
        }
        while (i < to && !isLineEnd(bytes[i])) {
            i++;
        }
        return i;
    }

    private static boolean isLineEnd(byte b) {
        return b == '\n' || b == '\r';
    }
}
