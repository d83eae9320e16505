package dev.rivumi.runtime.evidence;

import dev.rivumi.runtime.evidence.report.TestOutcome;
import dev.rivumi.runtime.evidence.report.TestReport;
import dev.rivumi.sandbox.CommandResult;
import java.time.Duration;
import java.util.List;

/** What one run of one check showed. */
public record CheckEvidence(
        List<String> argv, int exitCode, Ending ending, String output, Duration duration, TestReport report) {
    /** Why the check ended. */
    public enum Ending {
        EXITED,
        TIMED_OUT,
        OUT_OF_MEMORY,
        /** The host stopped waiting for it. */
        GIVEN_UP
    }

    /** Returns the evidence of a command that has ended. */
    public static CheckEvidence of(List<String> argv, CommandResult ran, Duration duration, TestReport report) {
        Ending ending = ran.timedOut() ? Ending.TIMED_OUT : ran.outOfMemory() ? Ending.OUT_OF_MEMORY : Ending.EXITED;
        return new CheckEvidence(
                argv, ran.exitCode(), ending, ran.stdout().text() + ran.stderr().text(), duration, report);
    }

    /** Returns the evidence of a check that its sandbox did not survive. */
    public static CheckEvidence lost(List<String> argv) {
        return new CheckEvidence(argv, -1, Ending.GIVEN_UP, "", Duration.ZERO, TestReport.NONE);
    }

    public CheckEvidence givenUp() {
        return new CheckEvidence(argv, exitCode, Ending.GIVEN_UP, output, duration, report);
    }

    public String name() {
        return String.join(" ", argv);
    }

    public boolean wasCutShort() {
        return ending != Ending.EXITED;
    }

    public boolean passedALimit() {
        return ending == Ending.TIMED_OUT || ending == Ending.OUT_OF_MEMORY;
    }

    public boolean exitedZero() {
        return !wasCutShort() && exitCode == 0;
    }

    /** Returns whether its exit status or its report shows a failure. */
    public boolean failed() {
        return !exitedZero() || report.outcomes().values().stream().anyMatch(TestOutcome::isFailure);
    }
}
