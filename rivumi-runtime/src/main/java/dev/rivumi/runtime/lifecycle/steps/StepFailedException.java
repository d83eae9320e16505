package dev.rivumi.runtime.lifecycle.steps;

import dev.rivumi.run.RunReason;

/** A step was stopped, was late or broke. It never leaves its phase, which puts the failure in its report. */
public final class StepFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient RunFailure failure;

    public StepFailedException(RunFailure failure) {
        super(failure.message(), null, false, false);
        this.failure = failure;
    }

    public StepFailedException(RunReason reason, String message) {
        this(new RunFailure(reason, message));
    }

    public RunFailure failure() {
        return failure;
    }
}
