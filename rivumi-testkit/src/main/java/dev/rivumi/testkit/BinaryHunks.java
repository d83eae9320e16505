package dev.rivumi.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Deque;
import java.util.HexFormat;
import java.util.NoSuchElementException;
import java.util.zip.InflaterInputStream;

/** Applies one file's part of git's binary patch: its new content, or a delta, deflated and in base 85. */
final class BinaryHunks {
    static final String START = "GIT binary patch";

    private static final String DIGITS =
            "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";

    private BinaryHunks() {}

    /**
     * Takes the hunk from the start of a diff's lines, and returns what it makes of the content.
     *
     * @param ids the header that names the content before and after, as in {@code 12ab..34cd}
     * @throws IllegalArgumentException if it is malformed or does not fit
     */
    static byte[] apply(Deque<String> diff, String ids, byte[] before) {
        try {
            diff.remove();
            boolean isDelta = diff.remove().startsWith("delta ");
            ByteArrayOutputStream deflated = new ByteArrayOutputStream();
            while (!diff.isEmpty() && !diff.element().isEmpty()) {
                decode(diff.remove(), deflated);
            }
            requireId(before, ids.substring(0, ids.indexOf("..")));
            try (InputStream data = new InflaterInputStream(new ByteArrayInputStream(deflated.toByteArray()))) {
                return isDelta ? applyDelta(ByteBuffer.wrap(data.readAllBytes()), before) : data.readAllBytes();
            }
        } catch (IOException | NoSuchElementException | IndexOutOfBoundsException | BufferUnderflowException e) {
            throw new IllegalArgumentException("A binary hunk is malformed.", e);
        }
    }

    /** A line's first letter counts its bytes, and then five digits stand for four of them. */
    private static void decode(String line, ByteArrayOutputStream out) {
        int left = DIGITS.indexOf(line.charAt(0)) - DIGITS.indexOf('A') + 1;
        for (int at = 1; left > 0; at += 5, left -= 4) {
            int word = line.substring(at, at + 5).chars().reduce(0, (sum, digit) -> 85 * sum + DIGITS.indexOf(digit));
            out.write(ByteBuffer.allocate(4).putInt(word).array(), 0, Math.min(4, left));
        }
    }

    /** A binary hunk has no context, so only this shows that it is for another file. Zeros stand for no file. */
    private static void requireId(byte[] content, String id) {
        try {
            MessageDigest digest = MessageDigest.getInstance(id.length() > 40 ? "SHA-256" : "SHA-1");
            digest.update(("blob " + content.length + "\0").getBytes(US_ASCII));
            if (!id.matches("0+")
                    && !HexFormat.of().formatHex(digest.digest(content)).startsWith(id)) {
                throw new IllegalArgumentException("A binary hunk does not fit.");
            }
        } catch (NoSuchAlgorithmException e) {
            throw new LinkageError("Every JDK has both digests.", e);
        }
    }

    /** After two sizes, each instruction either inserts the bytes that follow it or copies a range of the original. */
    private static byte[] applyDelta(ByteBuffer delta, byte[] before) {
        for (int sizes = 0; sizes < 2; ) {
            sizes += delta.get() >= 0 ? 1 : 0;
        }
        ByteArrayOutputStream after = new ByteArrayOutputStream();
        while (delta.hasRemaining()) {
            int instruction = delta.get();
            if (instruction >= 0) {
                byte[] inserted = new byte[instruction];
                delta.get(inserted);
                after.writeBytes(inserted);
            } else {
                int offset = number(delta, instruction & 0xf);
                int length = number(delta, (instruction >> 4) & 0x7);
                after.write(before, offset, length == 0 ? 0x10000 : length);
            }
        }
        return after.toByteArray();
    }

    /** Reads a little-endian number, of which only the bytes whose bits are set are written out. */
    private static int number(ByteBuffer delta, int present) {
        int number = 0;
        for (int i = 0; i < Integer.BYTES; i++) {
            if ((present & (1 << i)) != 0) {
                number |= Byte.toUnsignedInt(delta.get()) << (8 * i);
            }
        }
        return number;
    }
}
