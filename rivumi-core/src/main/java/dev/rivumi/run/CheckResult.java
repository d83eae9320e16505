package dev.rivumi.run;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one check did. Immutable. */
public final class CheckResult {
    private final List<String> argv;
    private final int exitCode;
    private final String output;
    private final Duration duration;

    private CheckResult(List<String> argv, int exitCode, String output, Duration duration) {
        this.argv = List.copyOf(argv);
        this.exitCode = exitCode;
        this.output = Objects.requireNonNull(output, "output");
        this.duration = duration;
    }

    /** Returns a check's result. */
    public static CheckResult of(List<String> argv, int exitCode, String output) {
        return new CheckResult(argv, exitCode, output, Duration.ZERO);
    }

    /** Returns this result with a duration, which is rounded down to whole milliseconds. */
    public CheckResult withDuration(Duration time) {
        return new CheckResult(argv, exitCode, output, Duration.ofMillis(time.toMillis()));
    }

    /** Returns the command. */
    public List<String> argv() {
        return argv;
    }

    /** Returns its exit code. */
    public int exitCode() {
        return exitCode;
    }

    /** Returns whether it exited with 0. */
    public boolean passed() {
        return exitCode == 0;
    }

    /** Returns what it printed, with the middle cut if that was long. It is untrusted: see {@link UntrustedText}. */
    public String output() {
        return output;
    }

    /** Returns how long it ran; zero if that was not recorded. Equality leaves it out, since no two runs share it. */
    public Duration duration() {
        return duration;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CheckResult that
                && argv.equals(that.argv)
                && exitCode == that.exitCode
                && output.equals(that.output);
    }

    @Override
    public int hashCode() {
        return Objects.hash(argv, exitCode, output);
    }

    /** Leaves the output out. */
    @Override
    public String toString() {
        return UntrustedText.line(String.join(" ", argv)) + ": exit " + exitCode;
    }
}
