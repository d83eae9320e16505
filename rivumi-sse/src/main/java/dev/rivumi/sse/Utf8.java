package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Conversions between bytes and text where the JDK's own would lose something silently. */
final class Utf8 {
    private static final char REPLACEMENT = '\uFFFD';

    private Utf8() {}

    /** Decodes as the WHATWG Encoding standard does or, if strict, refuses what that would replace. */
    static String decode(byte[] bytes, int from, int to, boolean strict) throws SseException {
        String text = new String(bytes, from, to - from, UTF_8);
        // Free for Latin-1 text, which cannot hold the character.
        if (text.indexOf(REPLACEMENT) < 0) {
            return text;
        }
        if (!strict) {
            return decodeDamaged(Arrays.copyOfRange(bytes, from, to));
        }
        byte[] again = text.getBytes(UTF_8);
        if (!Arrays.equals(again, 0, again.length, bytes, from, to)) {
            throw new SseException(
                    SseException.Kind.INVALID_UTF8,
                    "The event stream is not valid UTF-8. SseOptions.whatwg() would replace the bad bytes.");
        }
        return text;
    }

    /**
     * The JDK replaces an encoded surrogate as a whole, and the standard replaces each of its bytes. They agree once its
     * first byte is one that can start nothing.
     */
    private static String decodeDamaged(byte[] bytes) {
        for (int i = 0; i + 1 < bytes.length; i++) {
            if (bytes[i] == (byte) 0xED && (bytes[i + 1] & 0xE0) == 0xA0) {
                bytes[i] = (byte) 0xFF;
            }
        }
        return new String(bytes, UTF_8);
    }

    /** Returns the sender's text in a form that can neither flood nor forge a log line. */
    static String printable(String text) {
        return String.format("%.300s", text).replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?");
    }
}
