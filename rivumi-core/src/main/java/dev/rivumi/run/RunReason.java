package dev.rivumi.run;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Why a run ended as it did. Later releases may add reasons for failing. */
public enum RunReason {
    /** Every check passed on the patched files, and so did the caller's tests, one by one. */
    VERIFIED,
    /** The run could change files and changed none, and its checks pass. */
    NO_CHANGES,
    /** The run succeeded, and its request had no checks. */
    UNCHECKED,
    /** A check failed on the patched files. */
    CHECKS_FAILED,
    /** The checks exited with 0, but the caller's tests did not all run and pass. The message says how. */
    CHECKS_EVADED,
    /** The request asked that a check fail on the original files, and none did. */
    NOT_REPRODUCED,
    /** The agent said that it cannot do the task honestly. Its answer says why. */
    GAVE_UP,
    /** The agent made a change that the request does not allow. */
    CHANGE_NOT_ALLOWED,
    /** The environment could not be set up. */
    SETUP_FAILED,
    /** The agent crashed or reported a failure. */
    AGENT_FAILED,
    /** The run spent its steps or tokens. */
    BUDGET_EXHAUSTED,
    /** The run passed its wall time, or its checks passed theirs. */
    TIMED_OUT,
    /** A sandbox passed its memory limit. */
    OUT_OF_MEMORY,
    /** The model's provider refused or failed. */
    MODEL_FAILED,
    /** The backend failed. */
    SANDBOX_FAILED,
    /** The token's revocation or a sandbox's destruction was not confirmed. */
    CLEANUP_FAILED,
    /** The host that ran it died or was taken for dead, or shut down when the run could not move to another. */
    HOST_LOST,
    /** Rivumi or its host failed, as with a full disk or heap, and not the sandbox or the agent. */
    HOST_FAILED,
    /** The run was cancelled. */
    CANCELLED;

    /** Returns the reason with the given {@link #id()}, if this release knows it. */
    public static Optional<RunReason> fromId(String id) {
        return Arrays.stream(values()).filter(reason -> reason.id().equals(id)).findFirst();
    }

    /** Returns its name in JSON, such as {@code checks_failed}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the status of a run that ends for this reason. */
    public RunStatus status() {
        return switch (this) {
            case VERIFIED, NO_CHANGES, UNCHECKED -> RunStatus.COMPLETED;
            case CANCELLED -> RunStatus.CANCELLED;
            default -> RunStatus.FAILED;
        };
    }
}
