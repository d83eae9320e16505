package dev.rivumi.runtime.lifecycle.steps;

import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.health.HostFaults;
import dev.rivumi.runtime.setup.SetupFailure;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.store.AttemptEndings;
import dev.rivumi.sandbox.SandboxException;
import java.util.Optional;

/** Why a phase could not do its work. */
public record Failure(RunReason reason, String message) {
    public static final Failure CANCELLED = new Failure(RunReason.CANCELLED, AttemptEndings.CANCELLED);
    public static final Failure NOT_REPRODUCED = new Failure(
            RunReason.NOT_REPRODUCED,
            "The checks already pass on the original files, so the agent was not started. Add a test that shows the"
                    + " fault, or leave out mustFailFirst.");

    /** Words the failure of a step, where {@code what} follows "Could not". */
    public static Failure because(String what, Throwable cause) {
        if (cause instanceof StepFailedException step) {
            return step.failure();
        }
        if (SetupFailure.caused(cause)) {
            return new Failure(RunReason.SETUP_FAILED, String.valueOf(cause.getMessage()));
        }
        Optional<Throwable> ofTheHost = HostFaults.behind(cause);
        if (ofTheHost.isEmpty() && cause instanceof SandboxException backend) {
            return backend.kind() == SandboxException.Kind.OUT_OF_MEMORY
                    ? outOfMemory("The sandbox")
                    : new Failure(RunReason.SANDBOX_FAILED, "Could not " + what + ": " + backend.getMessage());
        }
        Throwable fault = ofTheHost.orElse(cause);
        return new Failure(
                RunReason.HOST_FAILED,
                "Could not " + what + ": " + (fault instanceof DatabaseException ? fault.getMessage() : fault));
    }

    public static Failure outOfMemory(String who) {
        return new Failure(
                RunReason.OUT_OF_MEMORY, who + " passed the memory limit. Raise memoryBytes in the environment.");
    }
}
