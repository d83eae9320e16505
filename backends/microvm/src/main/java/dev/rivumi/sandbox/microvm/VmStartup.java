package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.Interrupts;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The start of one machine. All its waits share a deadline, and end early on an interrupt or the monitor's death. */
final class VmStartup {
    /** One try at something, which must not block. */
    interface Attempt<T> {
        /** Returns null to be tried again. */
        @Nullable
        T get() throws IOException;
    }

    /** Starts the monitor, unless the machine has been destroyed. */
    interface Launcher {
        MonitorProcess launch(List<String> command) throws IOException;
    }

    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private final String id;
    private final Duration timeout;
    private final Deadline deadline;
    private final Launcher launcher;
    private @Nullable MonitorProcess process;

    VmStartup(String id, Duration timeout, Launcher launcher) {
        this.id = id;
        this.timeout = timeout;
        this.deadline = Deadline.after(timeout);
        this.launcher = launcher;
    }

    void launch(List<String> command) throws IOException {
        process = launcher.launch(command);
    }

    MonitorProcess process() {
        return Objects.requireNonNull(process, "The monitor has not been launched.");
    }

    /** Returns the attempt's first result. */
    <T> T await(String what, Attempt<T> attempt) throws IOException {
        while (true) {
            boolean alive = process().isAlive();
            T result = attempt.get();
            if (result != null) {
                return result;
            }
            Interrupts.check();
            if (!alive) {
                throw failure(Kind.FAILED, "ended before " + what + ".");
            }
            if (deadline.hasPassed()) {
                throw failure(Kind.TIMED_OUT, "waited " + timeout.toSeconds() + " s in vain until " + what + ".");
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    SandboxException failure(Kind kind, String what) {
        String words = process().lastWords();
        return new SandboxException(
                kind,
                "Sandbox " + id + " " + ConsoleTail.printable(what)
                        + (words.isEmpty() ? "" : " Its last words: " + words));
    }
}
