package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Kills a machine's processes. They are known by its marker, never by a recorded pid, which may have passed on. */
final class Sweeper {
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private Sweeper() {}

    /**
     * Returns once all are dead.
     *
     * @param known processes to kill even if they show no command line, as in the middle of an exec
     */
    static void kill(Records.Entry machine, Set<ProcessHandle> known, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        // A handle holds the start time, so it cannot kill a later process with the same pid.
        Set<ProcessHandle> dying = new HashSet<>(known);
        dying.forEach(ProcessHandle::destroyForcibly);
        if (!machine.marker().isEmpty()) {
            ProcessHandle.allProcesses()
                    .filter(process -> isMonitor(process, machine.marker()))
                    .forEach(dying::add);
        }
        dying.forEach(ProcessHandle::destroyForcibly);
        while (!dying.stream().allMatch(Sweeper::isDead)) {
            if (System.nanoTime() - deadline > 0) {
                throw new SandboxException(
                        Kind.TIMED_OUT,
                        "Sandbox " + machine.info().id()
                                + " is not confirmed gone: its monitor still runs. Destroy it again.");
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    /** The option is matched too, so that an operator's grep for the marker is spared. */
    private static boolean isMonitor(ProcessHandle process, String marker) {
        String arguments = read(process, "cmdline");
        return arguments.contains("\0--id\0" + marker + "\0") || arguments.contains("\0-name\0" + marker + "\0");
    }

    /** An orphan stays a zombie where pid 1 does not reap. So does a first thread while the others still run. */
    private static boolean isDead(ProcessHandle process) {
        String status = read(process, "status");
        return !process.isAlive() || (status.contains("\nState:\tZ") && status.contains("\nThreads:\t1\n"));
    }

    private static String read(ProcessHandle process, String file) {
        try {
            return Host.read("/proc/" + process.pid() + "/" + file);
        } catch (IOException justEnded) {
            return "";
        }
    }
}
