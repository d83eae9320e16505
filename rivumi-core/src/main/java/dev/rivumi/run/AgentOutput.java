package dev.rivumi.run;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How the agent ended and what it printed. Immutable. All of it is untrusted: see {@link UntrustedText}. */
public final class AgentOutput {
    private final int exitCode;
    private final String stdout;
    private final String stderr;

    private AgentOutput(int exitCode, String stdout, String stderr) {
        this.exitCode = exitCode;
        this.stdout = Objects.requireNonNull(stdout, "stdout");
        this.stderr = Objects.requireNonNull(stderr, "stderr");
    }

    /** Returns an agent's output. */
    public static AgentOutput of(int exitCode, String stdout, String stderr) {
        return new AgentOutput(exitCode, stdout, stderr);
    }

    /** Returns its exit code. */
    public int exitCode() {
        return exitCode;
    }

    /** Returns its standard output, with the middle cut if that was long. */
    public String stdout() {
        return stdout;
    }

    /** Returns its standard error, with the middle cut if that was long. */
    public String stderr() {
        return stderr;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AgentOutput that
                && exitCode == that.exitCode
                && stdout.equals(that.stdout)
                && stderr.equals(that.stderr);
    }

    @Override
    public int hashCode() {
        return Objects.hash(exitCode, stdout, stderr);
    }

    /** Leaves the output out. */
    @Override
    public String toString() {
        return "exit " + exitCode;
    }
}
