package dev.rivumi.sandbox.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.internal.SandboxTexts;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Runs the copy of the guest that {@link LocalStateFolder#launcher()} keeps on the host. */
final class Launcher {
    private static final int ATTEMPTS = 200;
    private static final int MAX_STDERR_BYTES = 4096;

    /** Enough to remove millions of files from a slow disk. */
    private static final Duration LONGEST_TASK = Duration.ofMinutes(10);

    private Launcher() {}

    static Process spawn(List<String> commandLine) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(commandLine).directory(new File("/"));
        builder.environment().clear(); // --clearenv would leave these readable in /proc.
        for (int attempt = 1; ; attempt++) {
            try {
                return builder.start();
            } catch (IOException e) {
                // ETXTBSY: a child that another thread was spawning while the launcher was written still has it open.
                if (attempt == ATTEMPTS || !String.valueOf(e.getMessage()).matches("(?s).*error(=|: )26\\b.*")) {
                    throw e;
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
            }
        }
    }

    /** Waits for a task that has all its input, and fails with its words unless it succeeds. It is gone afterwards. */
    static void finish(Process task) throws IOException {
        try (InputStream stderr = task.getErrorStream()) {
            if (!task.waitFor(LONGEST_TASK.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new IOException("the launcher has not finished in " + LONGEST_TASK.toMinutes() + " minutes");
            }
            if (task.exitValue() != 0) {
                String words = new String(stderr.readNBytes(MAX_STDERR_BYTES), UTF_8);
                throw new IOException("the launcher exited " + task.exitValue() + ", saying \""
                        + SandboxTexts.printable(words.strip()) + "\"");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for the launcher");
        } finally {
            task.destroyForcibly();
        }
    }
}
