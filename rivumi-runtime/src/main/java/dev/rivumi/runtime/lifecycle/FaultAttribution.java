package dev.rivumi.runtime.lifecycle;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.health.HealthMonitor;
import dev.rivumi.runtime.lifecycle.steps.AttemptEnding;
import dev.rivumi.runtime.lifecycle.steps.RunLog;
import dev.rivumi.runtime.lifecycle.steps.StepFailedException;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.RequeueCause;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Keeps a run from paying for a fault of its host. */
record FaultAttribution(Claim claim, HealthMonitor health, Steps steps, RunLog log) {
    /** How a run can end because its agent was cut off from the model. */
    private static final Set<RunReason> WITHOUT_A_MODEL = EnumSet.of(
            RunReason.AGENT_FAILED,
            RunReason.GAVE_UP,
            RunReason.MODEL_FAILED,
            RunReason.TIMED_OUT,
            RunReason.CHECKS_FAILED);

    /** Ends a run as {@code host_failed} if it failed after the store had failed under its last model call. */
    RunResult forLedger(Supplier<RunResult> work) {
        health.ledger().watch(claim);
        RunResult outcome = work.get();
        Optional<String> fault = health.ledger().lastFault(claim);
        if (fault.isEmpty() || !WITHOUT_A_MODEL.contains(outcome.reason().orElseThrow())) {
            return outcome;
        }
        return outcome.toBuilder()
                .reason(RunReason.HOST_FAILED)
                .message(
                        "The host could not account for the agent's last model call, and so stopped it. " + fault.get())
                .build();
    }

    /**
     * Sends a run that never reached its agent back to the queue, once the host knows whether it can take another.
     *
     * @param saveForChecks saves the work of a finished agent whose checks got no sandbox, so that it can go back too
     */
    AttemptEnding forFalseStart(AttemptEnding ending, BooleanSupplier saveForChecks) {
        RunReason reason = ending.result().reason().orElseThrow();
        boolean falseStart = (reason == RunReason.SANDBOX_FAILED || reason == RunReason.HOST_FAILED)
                && ending.requeue().isEmpty()
                && !health.isOutOfTimeToMend()
                && (!log.has(RunEvent.AGENT_STARTED) || saveForChecks.getAsBoolean());
        if (!falseStart) {
            return ending;
        }
        try {
            steps.run("probe the backend", health.backend()::probe);
        } catch (StepFailedException | OutOfMemoryError e) {
            // The attempt was stopped, or the host has no thread to spare. The run goes back all the same.
        }
        return ending.unlessRequeued(RequeueCause.NOT_STARTED);
    }
}
