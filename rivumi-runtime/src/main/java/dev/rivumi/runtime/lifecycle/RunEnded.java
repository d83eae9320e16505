package dev.rivumi.runtime.lifecycle;

import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.store.Endings;
import dev.rivumi.sandbox.SandboxException;

/** A verdict. It is thrown by a step that the run cannot go on from. */
final class RunEnded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final RunReason reason;
    private final String message;

    RunEnded(RunReason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
        this.message = message;
    }

    /** @param what the step that failed, as in "Could not create the sandbox" */
    static RunEnded because(String what, Throwable cause) {
        if (cause instanceof RunEnded ended) {
            return ended;
        }
        if (cause instanceof SandboxException failure) {
            return failure.kind() == SandboxException.Kind.OUT_OF_MEMORY
                    ? outOfMemory("The sandbox")
                    : new RunEnded(RunReason.SANDBOX_FAILED, "Could not " + what + ": " + failure.getMessage());
        }
        return new RunEnded(RunReason.SANDBOX_FAILED, "Could not " + what + ": " + cause);
    }

    static RunEnded cancelled() {
        return new RunEnded(RunReason.CANCELLED, Endings.CANCELLED);
    }

    static RunEnded outOfMemory(String who) {
        return new RunEnded(
                RunReason.OUT_OF_MEMORY, who + " passed the memory limit. Raise memoryBytes in the environment.");
    }

    RunReason reason() {
        return reason;
    }

    String message() {
        return message;
    }
}
