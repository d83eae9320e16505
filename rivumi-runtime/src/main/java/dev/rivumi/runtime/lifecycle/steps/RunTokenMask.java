package dev.rivumi.runtime.lifecycle.steps;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rivumi.core.tree.Entry;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an attempt's token out of what is stored and logged, should the agent repeat it. One that is disguised gets
 * through, and is revoked by then. Thread-safe.
 */
public final class RunTokenMask {
    public static final int MAX_MESSAGE_CHARS = 4_000;

    private static final String MARK = "[token]";
    private static final int WINDOW_BYTES = 64 << 10;

    private volatile @Nullable String token;

    public void hide(String token) {
        this.token = token;
    }

    /** Returns whether the token is in a file's name or content, or in a link's target. */
    public boolean finds(Entry file) throws IOException {
        String secret = token;
        if (secret == null) {
            return false;
        }
        String signature = signature(secret);
        try (InputStream in = file.content().open()) {
            String window = file.path() + "\0" + file.linkTarget() + "\0";
            while (!window.contains(signature)) {
                byte[] next = in.readNBytes(WINDOW_BYTES);
                if (next.length == 0) {
                    return false;
                }
                window = window.substring(Math.max(0, window.length() - signature.length()))
                        + new String(next, ISO_8859_1);
            }
            return true;
        }
    }

    public String redact(String text) {
        String secret = token;
        return secret == null ? text : text.replace(secret, MARK).replace(signature(secret), MARK);
    }

    public String redactMessage(String message) {
        return redact(message, MAX_MESSAGE_CHARS);
    }

    /** Redacts a text and, if it is longer than {@code maxChars}, keeps its head and its tail. */
    public String redact(String text, int maxChars) {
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
