package dev.rivumi.agent.model;

import java.time.Duration;

/** A model call that gave no reply. */
public final class ModelException extends Exception {
    private static final long serialVersionUID = 1L;

    /** What the caller can do about it. */
    public enum Kind {
        /** The same call may work later. */
        TRANSIENT,
        /** The provider has no room for it now. Only this kind spends none of the run's calls. */
        TURNED_AWAY,
        /** The provider does not accept the signature of reasoning that was handed back. */
        STALE_REASONING,
        /** The model takes this call only over Responses. */
        NEEDS_RESPONSES,
        /** The server does not serve this API. */
        NO_SUCH_PATH,
        /** The server, or this account there, gives no streams. */
        CANNOT_STREAM,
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
