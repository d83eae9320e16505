package dev.rivumi.sandbox;

import java.util.Objects;

/** How a command ended. Immutable. */
public final class CommandResult {
    /** Why a command ended. */
    public enum Ending {
        /** It exited, or a signal killed it. */
        EXITED,
        /** It was killed when its time was up. */
        TIMED_OUT,
        /** It failed after the memory limit killed one of its processes. Reported where the backend can tell. */
        OUT_OF_MEMORY
    }

    private final int exitCode;
    private final Ending ending;
    private final Output stdout;
    private final Output stderr;

    private CommandResult(int exitCode, Ending ending, Output stdout, Output stderr) {
        this.exitCode = exitCode;
        this.ending = Objects.requireNonNull(ending, "ending");
        this.stdout = Objects.requireNonNull(stdout, "stdout");
        this.stderr = Objects.requireNonNull(stderr, "stderr");
    }

    /** Returns a result, for backends and for tests. */
    public static CommandResult of(int exitCode, Ending ending, Output stdout, Output stderr) {
        return new CommandResult(exitCode, ending, stdout, stderr);
    }

    /** Returns its exit status, or 128 plus the number of the signal that killed it. */
    public int exitCode() {
        return exitCode;
    }

    /** Returns why it ended. */
    public Ending ending() {
        return ending;
    }

    /** Returns what was kept of standard output. */
    public Output stdout() {
        return stdout;
    }

    /** Returns what was kept of standard error. */
    public Output stderr() {
        return stderr;
    }

    /** Returns whether it exited by itself with status 0. */
    public boolean succeeded() {
        return ending == Ending.EXITED && exitCode == 0;
    }

    /** Returns whether it was killed when its time was up. */
    public boolean timedOut() {
        return ending == Ending.TIMED_OUT;
    }

    /** Returns whether the memory limit ended it. */
    public boolean outOfMemory() {
        return ending == Ending.OUT_OF_MEMORY;
    }

    /** Gives only the sizes of the output, which is untrusted and may be private. */
    @Override
    public String toString() {
        return "CommandResult[" + ending + ", exit " + exitCode + ", stdout=" + stdout + ", stderr=" + stderr + "]";
    }
}
