package dev.rivumi.sandbox;

/**
 * How a command ended.
 *
 * @param exitCode its exit status, or 128 plus the number of the signal that killed it
 * @param ending why it ended
 * @param stdout what was kept of standard output
 * @param stderr what was kept of standard error
 */
public record CommandResult(int exitCode, Ending ending, Output stdout, Output stderr) {
    /** Why a command ended. */
    public enum Ending {
        /** It exited, or a signal killed it. */
        EXITED,
        /** It was killed when its time was up. */
        TIMED_OUT,
        /** It failed after the memory limit killed one of its processes. Reported where the backend can tell. */
        OUT_OF_MEMORY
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
}
