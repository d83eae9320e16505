package dev.rivumi.run;

import java.util.Objects;

/**
 * How the agent ended and what it printed. All of it is untrusted: see {@link UntrustedText}.
 *
 * @param exitCode its exit code
 * @param stdout its standard output, with the middle cut if that was long
 * @param stderr its standard error, cut in the same way
 */
public record AgentOutput(int exitCode, String stdout, String stderr) {
    /** Refuses nulls. */
    public AgentOutput {
        Objects.requireNonNull(stdout, "stdout");
        Objects.requireNonNull(stderr, "stderr");
    }

    /** Returns an agent's output. */
    public static AgentOutput of(int exitCode, String stdout, String stderr) {
        return new AgentOutput(exitCode, stdout, stderr);
    }

    /** Leaves the output out. */
    @Override
    public String toString() {
        return "exit " + exitCode;
    }
}
