package dev.rivumi.core.internal;

import org.jspecify.annotations.Nullable;

/**
 * A failure as it may be logged: its type, stack and causes, without their messages. The message of an exception that
 * nobody foresaw can quote anything, such as a file, a token or a line break from a sandbox.
 */
public final class LoggableFailure extends Exception {
    private static final long serialVersionUID = 1L;

    /** Causes can form a ring. */
    private static final int MAX_CAUSES = 8;

    private LoggableFailure(Throwable failure, @Nullable LoggableFailure cause) {
        super(failure.getClass().getName(), cause);
        setStackTrace(failure.getStackTrace());
    }

    public static LoggableFailure of(Throwable failure) {
        return of(failure, MAX_CAUSES);
    }

    private static LoggableFailure of(Throwable failure, int causesLeft) {
        Throwable cause = failure.getCause();
        return new LoggableFailure(failure, cause == null || causesLeft == 0 ? null : of(cause, causesLeft - 1));
    }
}
