package dev.rivumi.runtime.lifecycle.steps;

import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.health.HostFaults;
import dev.rivumi.runtime.setup.SetupFailure;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.store.AttemptEndings;
import dev.rivumi.sandbox.SandboxException;
import java.util.Optional;

/** Why a phase could not do its work. */
public record RunFailure(RunReason reason, String message) {
    public static final RunFailure CANCELLED = new RunFailure(RunReason.CANCELLED, AttemptEndings.CANCELLED);
    public static final RunFailure NOT_REPRODUCED = new RunFailure(
            RunReason.NOT_REPRODUCED,
            "The checks already pass on the original files, so the agent was not started. Add a test that shows the"
                    + " fault, or leave out mustFailFirst.");

    /** Words the failure of a step, where {@code what} follows "Could not". */
    public static RunFailure because(String what, Throwable cause) {
        if (cause instanceof StepFailedException step) {
            return step.failure();
        }
        if (SetupFailure.caused(cause)) {
            return new RunFailure(RunReason.SETUP_FAILED, String.valueOf(cause.getMessage()));
        }
        Optional<Throwable> ofTheHost = HostFaults.behind(cause);
        if (ofTheHost.isEmpty() && cause instanceof SandboxException backend) {
            return backend.kind() == SandboxException.Kind.OUT_OF_MEMORY
                    ? outOfMemory("The sandbox")
                    : new RunFailure(RunReason.SANDBOX_FAILED, "Could not " + what + ": " + backend.getMessage());
        }
        Throwable fault = ofTheHost.orElse(cause);
        return new RunFailure(
                RunReason.HOST_FAILED,
                "Could not " + what + ": " + (fault instanceof DatabaseException ? fault.getMessage() : fault));
    }

    public static RunFailure outOfMemory(String who) {
        return new RunFailure(
                RunReason.OUT_OF_MEMORY, who + " passed the memory limit. Raise memoryBytes in the environment.");
    }
}
