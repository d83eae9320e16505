package dev.rivumi.runtime.lifecycle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.jspecify.annotations.Nullable;

/**
 * Keeps an attempt's token out of what is stored and logged, should the agent repeat it. One that is disguised gets
 * through, and is revoked by then. Thread-safe.
 */
final class Redactor {
    private static final String MARK = "[token]";

    private volatile @Nullable String token;

    void hide(String token) {
        this.token = token;
    }

    boolean finds(String text) {
        String secret = token;
        return secret != null && text.contains(signature(secret));
    }

    boolean finds(byte[] content) {
        return finds(new String(content, ISO_8859_1));
    }

    String redact(String text) {
        String secret = token;
        return secret == null ? text : text.replace(secret, MARK).replace(signature(secret), MARK);
    }

    /** Redacts a text and, if it is longer than {@code maxChars}, keeps its head and its tail. */
    String redact(String text, int maxChars) {
        String safe = redact(text);
        if (safe.length() <= maxChars) {
            return safe;
        }
        int headEnd = boundary(safe, maxChars / 2);
        int tailStart = boundary(safe, safe.length() - maxChars / 2);
        return safe.substring(0, headEnd) + " [... " + (tailStart - headEnd) + " characters omitted ...] "
                + safe.substring(tailStart);
    }

    /** The rest of a token can be worked out from the run. */
    private static String signature(String token) {
        return token.substring(token.lastIndexOf('.') + 1);
    }

    private static int boundary(String text, int index) {
        return Character.isLowSurrogate(text.charAt(index)) ? index + 1 : index;
    }
}
