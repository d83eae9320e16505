package dev.rivumi.sandbox.local;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.internal.SandboxThreads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;

/** Removes layers on a thread of its own, since a large one takes seconds and destroying a sandbox must not. */
final class LayerRemover {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private interface Removal {
        void run() throws IOException;
    }

    private final LayerFolders folders;
    private final Runnable trim;
    private final Duration interval;
    private final ScheduledThreadPoolExecutor thread;

    /** Trimming is done once in each interval, after {@link #start}. */
    LayerRemover(LayerFolders folders, Runnable trim, Duration interval) {
        this.folders = folders;
        this.trim = trim;
        this.interval = interval;
        this.thread = new ScheduledThreadPoolExecutor(
                1, SandboxThreads.named("rivumi-local-layers"), new ThreadPoolExecutor.DiscardPolicy());
    }

    void start() {
        sweep();
        Future<?> unused = thread.scheduleAtFixedRate(trim, interval.toMillis(), interval.toMillis(), MILLISECONDS);
    }

    void sweep() {
        later(folders::sweep);
    }

    void erase(Path folder) {
        later(() -> folders.erase(folder));
    }

    /** Ends the thread, and removes this provider's layers and those of processes that have died. */
    void close() throws IOException {
        thread.shutdown();
        try {
            if (!thread.awaitTermination(LONGEST_WAIT.toMillis(), MILLISECONDS)) {
                throw new IOException("a layer is still being removed");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while a layer was being removed");
        }
        folders.close();
        folders.sweep();
    }

    private void later(Removal removal) {
        thread.execute(() -> {
            try {
                removal.run();
            } catch (IOException | SandboxException e) {
                System.getLogger(LayerRemover.class.getName())
                        .log(System.Logger.Level.WARNING, "A layer stays on the host until its provider is closed.", e);
            }
        });
    }
}
