package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Removes a sandbox from the host by force, knowing only its footprint. Deadlines are in System.nanoTime. */
final class Sweeper {
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private Sweeper() {}

    /**
     * Kills bubblewrap and the guest, whose death takes every command along. They are known by the marker on their
     * command lines, never by a recorded pid, which may have passed to another process.
     */
    static void killProcesses(Footprint footprint, long deadline) {
        if (footprint.marker().isEmpty()) {
            return;
        }
        String ending = String.join("\0", Policy.guestCommand(footprint.marker())) + "\0";
        Set<ProcessHandle> dying = new HashSet<>();
        // Twice with nothing found, because a process in the middle of an exec shows no command line.
        for (int quiet = 0; quiet < 2; quiet = dying.isEmpty() ? quiet + 1 : 0) {
            if (!dying.isEmpty() || quiet > 0) {
                pause(footprint, dying.isEmpty() ? Long.MAX_VALUE : deadline - System.nanoTime(), "it has processes");
            }
            // A handle holds the start time, so it cannot kill a later process with the same pid.
            ProcessHandle.allProcesses()
                    .filter(process -> read(process, "cmdline").endsWith(ending))
                    .forEach(dying::add);
            dying.forEach(ProcessHandle::destroyForcibly);
            dying.removeIf(Sweeper::isDead);
        }
    }

    static void removeFiles(Footprint footprint, long deadline) {
        while (true) {
            try {
                footprint.removeFiles();
                return;
            } catch (IOException e) {
                pause(footprint, deadline - System.nanoTime(), e.toString());
            }
        }
    }

    /** An orphan stays a zombie where the machine's pid 1 does not reap. */
    private static boolean isDead(ProcessHandle process) {
        String status = read(process, "stat");
        return !process.isAlive() || status.startsWith(") Z", status.lastIndexOf(')'));
    }

    private static String read(ProcessHandle process, String file) {
        return KernelFiles.readOrEmpty(Path.of("/proc", Long.toString(process.pid()), file));
    }

    private static void pause(Footprint footprint, long nanosLeft, String obstacle) {
        if (nanosLeft <= 0) {
            throw new SandboxException(
                    SandboxException.Kind.TIMED_OUT,
                    "Sandbox " + footprint.info().id() + " is not confirmed gone: " + obstacle + ". Destroy it again.");
        }
        LockSupport.parkNanos(PAUSE_NANOS);
    }
}
