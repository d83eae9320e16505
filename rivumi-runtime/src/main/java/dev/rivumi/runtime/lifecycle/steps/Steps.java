package dev.rivumi.runtime.lifecycle.steps;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.sql.StoreRetries;
import dev.rivumi.runtime.threads.AbandonableTask;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.threads.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs an attempt's steps, each on another thread. So the attempt's own thread is never stuck in an
 * agent, a backend or a driver, and is free to clean up the moment that the attempt is stopped.
 */
public final class Steps {
    /** Backends bound their own waits. This is for one that does not, and leaves time to pull an image. */
    private static final Duration LONGEST_STEP = Duration.ofMinutes(15);

    /** A step without a result. */
    @FunctionalInterface
    public interface Action {
        void run() throws Exception;
    }

    private final Threads threads;
    private final List<AbandonableTask<?>> running = new ArrayList<>();
    private final List<Steps> branches = new ArrayList<>();
    private @Nullable RunFailure stop;

    public Steps(Threads threads) {
        this.threads = threads;
    }

    /** Ends the running steps and refuses later ones. The first cause counts. */
    public synchronized void stop(RunFailure cause) {
        if (stop == null) {
            stop = cause;
        }
        running.forEach(AbandonableTask::abandon);
        branches.forEach(branch -> branch.stop(cause));
    }

    /** Returns steps that are stopped with these, and can also be stopped alone. */
    public synchronized Steps branch() {
        Steps branch = new Steps(threads);
        branch.stop = stop;
        branches.add(branch);
        return branch;
    }

    /** Starts work that takes steps of its own. A stop ends those, and leaves its thread free to clean up. */
    public <T> AbandonableTask<T> inBackground(Callable<T> work) {
        return threads.start(work);
    }

    public synchronized Optional<RunFailure> stopCause() {
        return Optional.ofNullable(stop);
    }

    public synchronized void throwIfStopped() {
        if (stop != null) {
            throw new StepFailedException(stop);
        }
    }

    public synchronized <T> AbandonableTask<T> start(Callable<T> step) {
        throwIfStopped();
        AbandonableTask<T> task = threads.start(step);
        running.removeIf(AbandonableTask::isReleased);
        running.add(task);
        return task;
    }

    /** Starts a write to the store that must go on even though the attempt is stopped. */
    public AbandonableTask<?> startCleanUp(Action write) {
        return threads.start(() -> StoreRetries.patiently("record the end of an attempt", callable(write)));
    }

    public void run(String what, Action step) {
        run(what, AwakeClock.deadlineAfter(LONGEST_STEP), step);
    }

    public void run(String what, Deadline deadline, Action step) {
        call(what, deadline, callable(step));
    }

    /** For a step that can be repeated and needs the store, which is waited for within a bound. */
    public <T> T inStore(String what, Callable<T> step) {
        return call(what, () -> StoreRetries.patiently(what, step));
    }

    public void runInStore(String what, Action step) {
        inStore(what, callable(step));
    }

    public <T> T call(String what, Callable<T> step) {
        return call(what, AwakeClock.deadlineAfter(LONGEST_STEP), step);
    }

    /** Runs a step. It throws {@link StepFailedException} if that fails or is late, or the attempt is stopped. */
    public <T> T call(String what, Deadline deadline, Callable<T> step) {
        try {
            return start(step).await(deadline);
        } catch (TimeoutException e) {
            throwIfStopped();
            throw new StepFailedException(RunReason.SANDBOX_FAILED, "Could not " + what + " in time.");
        } catch (ExecutionException e) {
            throwIfStopped();
            throw new StepFailedException(RunFailure.because(what, e.getCause() != null ? e.getCause() : e));
        }
    }

    private static Callable<Boolean> callable(Action step) {
        return () -> {
            step.run();
            return true;
        };
    }
}
