package dev.rivumi.runtime;

import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import java.util.Optional;

/**
 * Sees the work of one host as it happens, for traces and metrics. Unlike a {@link dev.rivumi.run.RunListener} it is
 * called on the threads that do the work, so it misses nothing, and must be quick and thread-safe. What it throws is
 * logged, and harms no run. It grows only by default methods.
 */
public interface RunObserver {
    /**
     * Returns the W3C {@code traceparent} of the calling thread's span, if it has one. It is asked on the thread that
     * submits a run, unless the {@linkplain dev.rivumi.run.SubmitOptions#withTraceParent options} have one.
     */
    default Optional<String> currentTraceParent() {
        return Optional.empty();
    }

    /**
     * Hears that this host has taken a run, and returns what observes that attempt.
     *
     * @param traceParent the one that the run was submitted with, on whichever host
     */
    default Stage attemptStarted(String runId, int attempt, Optional<String> traceParent) {
        return new Stage() {};
    }

    /** Hears that this host has stored a run's result. Of the hosts of a store, no other hears of that run. */
    default void runEnded(RunResult result) {}

    /** What a sandbox of a run is used for. More may be added. */
    enum Phase {
        /** The environment's set-up, unless an earlier result is reused. */
        SETUP,
        /** The checks on the original files, beside the agent. */
        BASELINE,
        /** The agent's work. */
        AGENT,
        /** The checks on a patch. An attempt can have several, some of them while its agent waits. */
        CHECKS
    }

    /** Observes an attempt, or one of its phases. */
    interface Stage {
        /** Hears that a phase of this attempt has begun, and returns what observes it. */
        default Stage phaseStarted(Phase phase) {
            return new Stage() {};
        }

        /** Hears that a model call of this attempt has ended. */
        default void modelCalled(GatewayEvent.Call call) {}

        /**
         * Is called once, also if the run is cancelled, is lost or goes back to the queue.
         *
         * @param reason how the attempt ended; for a phase, what cut it short, if anything did. A move to another host
         *     at a deploy gives none.
         */
        default void ended(Optional<RunReason> reason) {}
    }
}
