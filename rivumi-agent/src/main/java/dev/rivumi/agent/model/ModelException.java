package dev.rivumi.agent.model;

import java.time.Duration;

/** A model call that gave no reply. */
public final class ModelException extends Exception {
    private static final long serialVersionUID = 1L;

    /** What the caller can do about it. */
    public enum Kind {
        /** The same call may work later. */
        TRANSIENT,
        /** A shorter prompt may work. */
        PROMPT_TOO_LONG,
        /** Nothing will work, as when the budget is spent. */
        FINAL
    }

    private final Kind kind;
    private final Duration retryAfter;

    public ModelException(Kind kind, String message) {
        this(kind, message, Duration.ZERO);
    }

    public ModelException(Kind kind, String message, Duration retryAfter) {
        super(message);
        this.kind = kind;
        this.retryAfter = retryAfter;
    }

    public Kind kind() {
        return kind;
    }

    /** Returns how long the provider asked to be left alone, or zero. */
    public Duration retryAfter() {
        return retryAfter;
    }
}
