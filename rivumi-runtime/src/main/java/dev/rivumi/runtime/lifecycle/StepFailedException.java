package dev.rivumi.runtime.lifecycle;

import dev.rivumi.run.RunReason;

/** A step was stopped, was late or broke. It never leaves its phase, which puts the failure in its report. */
final class StepFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Failure failure;

    StepFailedException(Failure failure) {
        super(failure.message(), null, false, false);
        this.failure = failure;
    }

    StepFailedException(RunReason reason, String message) {
        this(new Failure(reason, message));
    }

    Failure failure() {
        return failure;
    }
}
