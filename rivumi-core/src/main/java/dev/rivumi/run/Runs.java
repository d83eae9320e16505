package dev.rivumi.run;

import dev.rivumi.core.internal.Interrupts;
import dev.rivumi.core.tree.Uploads;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import java.util.Optional;
import java.util.function.Function;

/**
 * Submits, finds and lists runs. The embedded runtime, the HTTP client and the test kit's fake all implement it, so
 * code written against it works with each. Thread-safe. It grows only by default methods.
 */
public interface Runs extends AutoCloseable {
    /** Returns the validator that makes requests for this host. Never blocks. */
    RequestValidator validator();

    /** Starts a request with the given instruction. */
    default RunRequest.Builder request(String instruction) {
        return validator().request(instruction);
    }

    /** Submits a run for the default owner, as {@link #submit(RunRequest, SubmitOptions)} does. */
    default RunHandle submit(RunRequest request) {
        return submit(request, SubmitOptions.defaults());
    }

    /**
     * Returns once the run is stored. The request is held to this host's policy, whichever validator made it.
     *
     * @throws RequestRefusedException if it breaks that policy or cannot be accepted now; nothing was allocated
     */
    RunHandle submit(RunRequest request, SubmitOptions options);

    /**
     * Submits a run and waits for it. A run that fails is a result, not an exception. If this thread is interrupted
     * the run is cancelled, the interrupt flag is kept, and {@link java.util.concurrent.CancellationException} is
     * thrown.
     *
     * @throws RequestRefusedException as {@link #submit(RunRequest, SubmitOptions)} does
     */
    default RunResult run(RunRequest request) {
        return waitOrCancel(submit(request), RunHandle::await);
    }

    /**
     * Does as {@link #run(RunRequest)}, and hands each event to the listener on this thread. If the listener throws,
     * the run is cancelled.
     */
    default RunResult run(RunRequest request, RunListener listener) {
        return waitOrCancel(submit(request), handle -> handle.follow(0, listener));
    }

    /** Returns the run with the given id, unless there is none or it has been deleted. */
    Optional<RunHandle> find(String runId);

    /** Returns one page of the runs that match, newest first. */
    RunPage list(RunQuery query);

    /**
     * Returns whether runs can be worked on. An implementation that is no host itself, such as a client, says whether
     * its host answers, and counts no runs.
     */
    default Health health() {
        try {
            Optional<RunHandle> unused = find("health-check");
            return Health.up(0, 0);
        } catch (RequestRefusedException e) {
            return Health.down("The host or its store does not answer.", 0, 0);
        }
    }

    /** Returns the host's content, if it takes requests in parts. It is for Rivumi's own modules. */
    default Optional<Uploads> uploads() {
        return Optional.empty();
    }

    /** Stops accepting runs and releases what this instance holds. Calling it again does nothing. */
    @Override
    void close();

    /** The caller never sees the handle, so a run that it stops waiting for would spend money for nobody. */
    private static RunResult waitOrCancel(RunHandle handle, Function<RunHandle, RunResult> wait) {
        try {
            return wait.apply(handle);
        } catch (RuntimeException failure) {
            // Cancelling does I/O of its own, which a set interrupt flag would abort.
            try {
                Interrupts.despite(handle::cancel);
            } catch (RuntimeException e) {
                if (e != failure) {
                    failure.addSuppressed(e);
                }
            }
            throw failure;
        }
    }
}
