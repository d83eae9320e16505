package dev.rivumi.sse;

import java.io.IOException;

/** A stream passed a cap or, under {@link SseOptions#strict()}, was damaged. The message quotes nothing from it. */
public final class SseException extends IOException {
    private static final long serialVersionUID = 1L;

    /** What was wrong with the stream. */
    public enum Kind {
        /** A line passed {@link SseOptions#maxLineBytes()}. */
        LINE_TOO_LONG,
        /** An event's data passed {@link SseOptions#maxEventBytes()}. */
        EVENT_TOO_LARGE,
        /** The stream passed {@link SseOptions#maxStreamBytes()}. */
        STREAM_TOO_LARGE,
        /** The stream passed {@link SseOptions#maxEvents()}. */
        TOO_MANY_EVENTS,
        /** The stream is not valid UTF-8. Strict only. */
        INVALID_UTF8,
        /** The stream ended inside an event. Strict only. */
        TRUNCATED
    }

    private final Kind kind;

    SseException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    static SseException overCap(Kind kind, String subject, long cap, String unit, String option) {
        return new SseException(
                kind,
                subject + " has more than " + cap + " " + unit + ". If that is expected, raise the cap with SseOptions."
                        + option + ".");
    }

    /** Returns what was wrong with the stream. */
    public Kind kind() {
        return kind;
    }
}
