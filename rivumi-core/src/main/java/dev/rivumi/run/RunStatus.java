package dev.rivumi.run;

import dev.rivumi.core.internal.Texts;
import java.util.Arrays;
import java.util.Locale;

/** Where a run stands. */
public enum RunStatus {
    /** It is stored and waits for a host. */
    QUEUED,
    /** A host is working on it. */
    RUNNING,
    /** It succeeded, its token is revoked and its sandboxes are gone. */
    COMPLETED,
    /** It ended without success. */
    FAILED,
    /** It was cancelled. */
    CANCELLED;

    /**
     * Returns the status with the given {@link #id()}.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static RunStatus fromId(String id) {
        return Arrays.stream(values())
                .filter(status -> status.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Unknown status " + Texts.quote(id) + ". Use one of "
                        + Arrays.stream(values()).map(RunStatus::id).toList() + "."));
    }

    /** Returns its name in JSON, such as {@code completed}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns whether a run in this status has ended, and will never change again. */
    public boolean isTerminal() {
        return this != QUEUED && this != RUNNING;
    }
}
