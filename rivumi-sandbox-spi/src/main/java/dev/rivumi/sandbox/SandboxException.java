package dev.rivumi.sandbox;

import org.jspecify.annotations.Nullable;

/** A failure of a backend or a sandbox. The message names the cause and, where there is one, the remedy. */
public final class SandboxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What went wrong, for callers that react differently to each. */
    public enum Kind {
        /** The backend is not installed or does not work here. */
        UNAVAILABLE,
        /** The backend cannot enforce or give what was asked. */
        UNSUPPORTED,
        /** The path does not exist, or nothing listens on the port. */
        NOT_FOUND,
        /** The path is, or leads through, something that the operation does not accept, such as a link. */
        BAD_PATH,
        /** A cap on bytes or entries was passed, or the disk is full. */
        LIMIT_EXCEEDED,
        /** The backend did not answer in time. */
        TIMED_OUT,
        /** The calling thread was interrupted. */
        INTERRUPTED,
        /** The sandbox ended because it passed its memory limit. */
        OUT_OF_MEMORY,
        /** The sandbox has ended. */
        GONE,
        /** Anything else. */
        FAILED
    }

    private final Kind kind;
    private final String reason;
    private final String remedy;

    /** Creates a failure of the given kind. */
    public SandboxException(Kind kind, String message) {
        this(kind, message, null);
    }

    /** Creates a failure of the given kind with its cause. */
    public SandboxException(Kind kind, String message, @Nullable Throwable cause) {
        this(kind, message, "", cause);
    }

    private SandboxException(Kind kind, String reason, String remedy, @Nullable Throwable cause) {
        super(remedy.isEmpty() ? reason : reason + " " + remedy, cause);
        this.kind = kind;
        this.reason = reason;
        this.remedy = remedy;
    }

    /**
     * Returns a failure whose message is the reason and then the remedy, both whole sentences. {@link Probe#failed}
     * tells them apart again.
     */
    public static SandboxException withRemedy(Kind kind, String reason, String remedy) {
        return withRemedy(kind, reason, remedy, null);
    }

    /** Returns a failure with its cause, as {@link #withRemedy(Kind, String, String)} does. */
    public static SandboxException withRemedy(Kind kind, String reason, String remedy, @Nullable Throwable cause) {
        return new SandboxException(kind, reason, remedy, cause);
    }

    /** Returns the failure of a backend that does not work here, as {@link #withRemedy(Kind, String, String)} does. */
    public static SandboxException unavailable(String reason, String remedy) {
        return withRemedy(Kind.UNAVAILABLE, reason, remedy);
    }

    static SandboxException unsupported(String action) {
        return withRemedy(Kind.UNSUPPORTED, "This backend cannot " + action + ".", "Use another backend.");
    }

    /** Returns what went wrong. */
    public Kind kind() {
        return kind;
    }

    String reason() {
        return reason;
    }

    String remedy() {
        return remedy;
    }
}
