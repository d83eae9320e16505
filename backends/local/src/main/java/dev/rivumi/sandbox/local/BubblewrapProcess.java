package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * One bubblewrap process. It dies with the <em>thread</em> that started it, so each has a thread of its own, which lives
 * as long as it does and keeps the end of its standard error.
 */
final class BubblewrapProcess {
    private static final int MAX_STDERR_BYTES = 4096;
    private static final Duration LAST_WORDS_WAIT = Duration.ofSeconds(2);

    private final CompletableFuture<Process> started = new CompletableFuture<>();
    private final CountDownLatch silent = new CountDownLatch(1);
    private final Output.Collector stderr = Output.collector(MAX_STDERR_BYTES);

    private BubblewrapProcess() {}

    static BubblewrapProcess start(String id, List<String> commandLine) {
        BubblewrapProcess bubblewrap = new BubblewrapProcess();
        Thread parent = new Thread(() -> bubblewrap.attend(commandLine), "rivumi-local-" + id);
        parent.setDaemon(true);
        parent.start();
        try {
            bubblewrap.started.join();
        } catch (CompletionException e) {
            throw SandboxException.unavailable(
                    "Cannot start the launcher: " + e.getMessage() + ".",
                    "If its folder is mounted noexec, name another in the 'state' setting.");
        }
        return bubblewrap;
    }

    Process process() {
        return started.join();
    }

    /** Returns what it printed, after giving it a moment to finish. */
    String lastWords() {
        try {
            boolean unused = silent.await(LAST_WORDS_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        synchronized (stderr) {
            return stderr.toOutput().text();
        }
    }

    /**
     * Returns whether it exits in time after a guest that left by itself. The kernel reports the end of a namespace's
     * pid 1 only once every other process there is gone, so that is proof.
     */
    boolean exitsCleanly(Duration wait) {
        try {
            return process().waitFor(wait.toMillis(), TimeUnit.MILLISECONDS)
                    && process().exitValue() == 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void attend(List<String> commandLine) {
        try {
            Process process = Launcher.spawn(commandLine);
            started.complete(process);
            try (InputStream in = process.getErrorStream()) {
                byte[] buffer = new byte[512];
                for (int size = in.read(buffer); size >= 0; size = in.read(buffer)) {
                    synchronized (stderr) {
                        stderr.add(buffer, 0, size);
                    }
                }
            }
            silent.countDown();
            process.waitFor();
        } catch (IOException | InterruptedException | RuntimeException e) {
            started.completeExceptionally(e);
        } finally {
            started.completeExceptionally(new IllegalStateException("its thread failed"));
            silent.countDown();
        }
    }
}
