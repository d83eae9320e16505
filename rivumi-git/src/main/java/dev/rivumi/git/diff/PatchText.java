package dev.rivumi.git.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.ArrayList;
import java.util.List;

/** A patch as it grows: UTF-8 up to a cap, kept in pieces so that it is copied only once. */
final class PatchText extends OutputStream {
    private static final int PIECE_BYTES = 32 << 10;

    /** The text has passed its cap. */
    static final class TooLongException extends IOException {
        private static final long serialVersionUID = 1L;
    }

    /** Writes whole lines. */
    interface Part {
        void write() throws IOException;
    }

    private final List<String> pieces = new ArrayList<>();
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final ByteBuffer pending = ByteBuffer.allocate(PIECE_BYTES);
    private final CharBuffer decoded = CharBuffer.allocate(PIECE_BYTES);
    private long bytesLeft;

    PatchText(int maxBytes) {
        bytesLeft = maxBytes;
    }

    void line(String text) throws IOException {
        write((text + "\n").getBytes(UTF_8));
    }

    /** Adds a part, unless it turns out not to be UTF-8. */
    boolean addIfUtf8(Part part) throws IOException {
        decode();
        int kept = pieces.size();
        long left = bytesLeft;
        try {
            part.write();
            decode();
            return true;
        } catch (CharacterCodingException e) {
            pieces.subList(kept, pieces.size()).clear();
            pending.clear();
            bytesLeft = left;
            return false;
        }
    }

    String finish() throws IOException {
        decode();
        return String.join("", pieces);
    }

    @Override
    public void write(int value) throws IOException {
        if (!pending.put((byte) value).hasRemaining()) {
            decode();
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0, count; done < length; done += count) {
            count = Math.min(length - done, pending.remaining());
            if (!pending.put(bytes, offset + done, count).hasRemaining()) {
                decode();
            }
        }
    }

    private void decode() throws IOException {
        CoderResult result = decoder.decode(pending.flip(), decoded.clear(), false);
        if (result.isError()) {
            result.throwException();
        }
        bytesLeft -= pending.position();
        if (bytesLeft < 0) {
            throw new TooLongException();
        }
        pending.compact();
        if (decoded.flip().hasRemaining()) {
            pieces.add(decoded.toString());
        }
    }
}
