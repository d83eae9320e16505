package dev.rivumi.sandbox.guest.backend;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.internal.SandboxThreads;

/** How a backend answers an interrupt. */
public final class Interrupts {
    private Interrupts() {}

    /** Sets the thread's flag again, and returns what an interrupted call throws. */
    public static SandboxException failure() {
        return SandboxThreads.interrupted();
    }

    /** Throws {@link #failure()} if the thread is interrupted. */
    public static void check() {
        SandboxThreads.checkInterrupt();
    }

    /** Runs a bounded clean-up even if the thread is interrupted, since half of one would leave an orphan. */
    public static void despite(Runnable cleanUp) {
        boolean interrupted = Thread.interrupted();
        try {
            cleanUp.run();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
