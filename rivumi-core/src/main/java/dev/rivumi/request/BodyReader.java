package dev.rivumi.request;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a body in whichever Unicode encoding it was saved, up to a cap on its bytes.
 *
 * <p>Jackson's own detection is not used, because it replaces broken UTF-16 and accepts overlong UTF-8. All good text
 * is handed over before a bad byte is reported, so that the parser's position is where the fault is.
 */
final class BodyReader extends Reader {
    /** The body passed its cap. */
    static final class TooLargeException extends IOException {
        private static final long serialVersionUID = 1L;
    }

    /** The body is not text in the encoding that it starts in. */
    static final class EncodingException extends IOException {
        private static final long serialVersionUID = 1L;

        EncodingException(String message) {
            super(message);
        }
    }

    private static final char BYTE_ORDER_MARK = '\uFEFF';

    private final InputStream in;
    private final long maxBytes;
    private final ByteBuffer bytes = ByteBuffer.allocate(16 * 1024).flip();
    private final CharBuffer chars = CharBuffer.allocate(16 * 1024).flip();
    private @Nullable CharsetDecoder decoder;
    private long bytesRead;
    private boolean ended;
    private boolean atStart = true;

    BodyReader(InputStream in, long maxBytes) {
        this.in = in;
        this.maxBytes = maxBytes;
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        while (!chars.hasRemaining()) {
            if (!decodeMore()) {
                return -1;
            }
            while (atStart && chars.hasRemaining()) {
                atStart = chars.get(chars.position()) == BYTE_ORDER_MARK;
                chars.position(chars.position() + (atStart ? 1 : 0));
            }
        }
        int count = Math.min(length, chars.remaining());
        chars.get(target, offset, count);
        return count;
    }

    /** Leaves the caller's stream open. */
    @Override
    public void close() {}

    private boolean decodeMore() throws IOException {
        if (decoder == null) {
            while (bytes.remaining() < 4 && !ended) {
                fill();
            }
            decoder = detect().newDecoder();
        }
        while (true) {
            CoderResult result = decoder.decode(bytes, chars.clear(), ended);
            if (chars.flip().hasRemaining()) {
                return true;
            }
            if (result.isError()) {
                throw malformed(decoder.charset());
            }
            if (ended) {
                return false;
            }
            fill();
        }
    }

    private void fill() throws IOException {
        bytes.compact();
        int wanted = (int) Math.min(bytes.remaining() - 1L, maxBytes - bytesRead) + 1;
        int count = in.read(bytes.array(), bytes.position(), wanted);
        ended = count < 0;
        bytesRead += Math.max(count, 0);
        bytes.position(bytes.position() + Math.max(count, 0)).flip();
        if (bytesRead > maxBytes) {
            throw new TooLargeException();
        }
    }

    /** JSON starts with an ASCII character, so without a mark the zero bytes around it give the encoding away. */
    private Charset detect() {
        if (bytes.remaining() < 4) {
            return UTF_8;
        }
        int head = bytes.getInt(0);
        if (head >>> 16 == 0) {
            return Charset.forName("UTF-32BE");
        }
        if ((head & 0xFFFF) == 0) {
            return Charset.forName("UTF-32LE");
        }
        if (head >>> 16 == 0xFEFF || head >>> 24 == 0) {
            return UTF_16BE;
        }
        return head >>> 16 == 0xFFFE || (head & 0x00FF0000) == 0 ? UTF_16LE : UTF_8;
    }

    private EncodingException malformed(Charset charset) {
        return new EncodingException("The request is not valid " + charset.name() + " at byte "
                + (bytesRead - bytes.remaining() + 1) + ". "
                + (charset.equals(UTF_8)
                        ? "It may be in a legacy encoding such as Windows-1252 (\"ANSI\"), which cannot be told apart"
                                + " from others. "
                        : "It may be cut short or mix encodings. ")
                + "Save it as UTF-8.");
    }
}
