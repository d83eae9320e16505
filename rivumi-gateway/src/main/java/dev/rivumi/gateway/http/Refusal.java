package dev.rivumi.gateway.http;

import dev.rivumi.core.internal.Texts;
import java.io.IOException;

/**
 * The gateway's own answer to a request that it will not or cannot serve. Its message is safe to send and to log. It is
 * an IOException so that a cap can stop a stream.
 */
public final class Refusal extends IOException {
    private static final long serialVersionUID = 1L;
    private static final int MAX_LINE = 500;
    private static final int MAX_QUOTE = 100;

    private final int status;
    private final String code;

    public Refusal(int status, String code, String message) {
        super(oneLine(message));
        this.status = status;
        this.code = code;
    }

    public static Refusal invalid(String message) {
        return new Refusal(400, "invalid_request", message);
    }

    /** Shortens untrusted text, so that it cannot push the remedy out of a message. */
    public static String quote(String text) {
        return "'" + Texts.shorten(text, MAX_QUOTE) + "'";
    }

    /** Makes untrusted text one short line with no control characters. */
    public static String oneLine(String text) {
        return Texts.escape(Texts.shorten(text, MAX_LINE), false);
    }

    public int status() {
        return status;
    }

    /** A stable name for the cause. */
    public String code() {
        return code;
    }

    /** The message, which is never null. */
    public String text() {
        return String.valueOf(getMessage());
    }

    /** Whether the same request may succeed later. */
    public boolean isTemporary() {
        return status == 408 || status == 429 || status >= 500;
    }
}
