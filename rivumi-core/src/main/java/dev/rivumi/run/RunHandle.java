package dev.rivumi.run;

import dev.rivumi.core.internal.HostPaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/**
 * A run that has been accepted. Thread-safe. Dropping the handle does not affect the run.
 *
 * <p>A method that waits and is interrupted keeps the thread's interrupt flag and throws {@link
 * CancellationException}. The run goes on.
 */
public interface RunHandle {
    /** Returns the run's id, by which {@link Runs#find} finds it again. Never blocks. */
    String id();

    /** Returns the run as it stands now. */
    RunResult current();

    /**
     * Returns a future of the terminal result. A failed or cancelled run completes it normally; it fails only if the
     * result cannot be learnt, as when the {@link Runs} is closed first. Cancelling the future leaves the run alone.
     */
    CompletableFuture<RunResult> result();

    /** Asks for the run to be cancelled, without waiting for that. A run that ends first keeps its result. */
    void cancel();

    /**
     * Returns the next events after a sequence number, in order; 0 starts at the first. If there are none yet, it
     * waits for one up to {@code maxWait}. A long history comes in several batches.
     *
     * @return no events if the wait passed, or at once if the run has ended and none are left
     */
    List<RunEvent> events(long afterSequence, Duration maxWait);

    /**
     * Opens one of the result's {@linkplain RunResult#keptFiles() kept files}, which last as long as the run is stored.
     *
     * @throws NoSuchElementException if the result lists no such file, or the run has been deleted
     */
    default InputStream openKeptFile(String path) throws IOException {
        throw new NoSuchElementException("This handle has no kept files.");
    }

    /**
     * Waits for the run to end, and saves its kept files below a folder, which is created if need be.
     *
     * @throws FileAlreadyExistsException if one of them is already there, since nothing is overwritten
     */
    default void saveKeptFiles(Path folder) throws IOException {
        Files.createDirectories(folder);
        for (KeptFile file : await().keptFiles()) {
            Path target = HostPaths.resolve(folder.toAbsolutePath(), file.path());
            Files.createDirectories(Objects.requireNonNull(target.getParent()));
            try (InputStream in = openKeptFile(file.path())) {
                Files.copy(in, target);
            }
        }
    }

    /**
     * Returns the next model calls after a number, in order; 0 starts at the first. A long transcript comes in several
     * pages. It does not wait for a run that is still going.
     *
     * @return no entries if there are no more, or if the operator keeps no transcripts
     */
    default List<TranscriptEntry> transcript(long afterNumber) {
        return List.of();
    }

    /** Returns the model calls so far, read a page at a time as the stream is consumed. */
    default Stream<TranscriptEntry> transcript() {
        return Stream.iterate(
                        transcript(0),
                        page -> !page.isEmpty(),
                        page -> transcript(page.get(page.size() - 1).number()))
                .flatMap(List::stream);
    }

    /** Waits for the terminal result. */
    default RunResult await() {
        try {
            return result().get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted while waiting for run " + id() + ".");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new CompletionException(e.getCause());
        }
    }

    /** Hands each event after a sequence number to the listener, on this thread, and returns the terminal result. */
    default RunResult follow(long afterSequence, RunListener listener) {
        long seen = afterSequence;
        boolean ended = false;
        while (!Thread.currentThread().isInterrupted()) {
            List<RunEvent> batch = events(seen, Duration.ofSeconds(ended ? 0 : 15));
            for (RunEvent event : batch) {
                listener.onEvent(event);
                seen = event.sequence();
                if (event.type().equals(RunEvent.FINISHED)) {
                    return await();
                }
            }
            if (batch.isEmpty()) {
                if (ended) {
                    return await();
                }
                // One more look follows, since the last events may have come in between.
                ended = current().status().isTerminal();
            }
        }
        throw new CancellationException("Interrupted while following run " + id() + ".");
    }
}
