package dev.rivumi.runtime;

import dev.rivumi.sandbox.CommandResult;
import java.util.Objects;

/** How an agent ended. Immutable. Of an answer over 100,000 characters, a result keeps both ends and marks the cut. */
public final class AgentOutcome {
    private final int exitCode;
    private final String stdout;
    private final String stderr;
    private final String answer;
    private final boolean gaveUp;

    private AgentOutcome(int exitCode, String stdout, String stderr, String answer, boolean gaveUp) {
        this.gaveUp = gaveUp;
        this.exitCode = exitCode;
        this.stdout = Objects.requireNonNull(stdout, "stdout");
        this.stderr = Objects.requireNonNull(stderr, "stderr");
        this.answer = Objects.requireNonNull(answer, "answer");
    }

    /** Returns the outcome of an agent that finished, with its last words. */
    public static AgentOutcome answered(String answer) {
        return of(0, "", "", answer);
    }

    /** Returns the outcome of an agent that cannot do the task honestly. The run ends as {@code gave_up}. */
    public static AgentOutcome gaveUp(String why) {
        return new AgentOutcome(1, "", "", why, true);
    }

    /** Returns the outcome of an agent that broke: exit code 1, with the cause as its standard error. */
    public static AgentOutcome failed(String cause) {
        return of(1, "", cause, "");
    }

    /** Returns the outcome of a command, whose answer is its standard output. */
    public static AgentOutcome of(CommandResult result) {
        String stdout = result.stdout().text();
        return of(result.exitCode(), stdout, result.stderr().text(), stdout.strip());
    }

    /** Returns an outcome with all its parts given. Any exit code but 0 fails the run. */
    public static AgentOutcome of(int exitCode, String stdout, String stderr, String answer) {
        return new AgentOutcome(exitCode, stdout, stderr, answer, false);
    }

    /** Returns this outcome with another answer. */
    public AgentOutcome withAnswer(String answer) {
        return new AgentOutcome(exitCode, stdout, stderr, answer, gaveUp);
    }

    /** Returns whether it said that it cannot do the task honestly. */
    public boolean hasGivenUp() {
        return gaveUp;
    }

    /** Returns 0 if the agent finished, otherwise the code that it failed with. */
    public int exitCode() {
        return exitCode;
    }

    /** Returns its standard output. */
    public String stdout() {
        return stdout;
    }

    /** Returns its standard error. */
    public String stderr() {
        return stderr;
    }

    /** Returns its last words. */
    public String answer() {
        return answer;
    }

    /** Gives only the exit code, because the texts are untrusted and may be private. */
    @Override
    public String toString() {
        return "AgentOutcome[exit " + exitCode + "]";
    }
}
