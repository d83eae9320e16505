package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.Interrupts;
import dev.rivumi.sandbox.internal.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The start of one machine. All its waits share a deadline, and end early on an interrupt or the monitor's death. */
final class VmStartup {
    /** One try at something, which must not block. */
    interface Poll<T> {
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

    /** Returns the poll's first result. */
    <T> T await(String what, Poll<T> poll) throws IOException {
        while (true) {
            boolean alive = process().isAlive();
            T result = poll.get();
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

    /** Waits for the guest's first byte, so that a boot has one deadline, and returns all that the guest says. */
    InputStream awaitGuest(SocketChannel channel) throws IOException {
        ByteBuffer first = ByteBuffer.allocate(1);
        channel.configureBlocking(false);
        // At the stream's end the monitor is about to exit, and the wait then says why.
        await("its guest spoke", () -> channel.read(first) > 0 ? first.flip() : null);
        channel.configureBlocking(true);
        return ByteStreams.input(
                (into, offset, length) -> {
                    if (first.hasRemaining()) {
                        into[offset] = first.get();
                        return 1;
                    }
                    return channel.read(ByteBuffer.wrap(into, offset, length));
                },
                channel);
    }

    private SandboxException failure(Kind kind, String what) {
        String words = process().lastWords();
        return new SandboxException(
                kind, "Sandbox " + id + " " + what + (words.isEmpty() ? "" : " Its last words: " + words));
    }
}
