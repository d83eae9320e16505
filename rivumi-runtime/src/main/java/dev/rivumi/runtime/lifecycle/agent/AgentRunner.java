package dev.rivumi.runtime.lifecycle.agent;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.health.HostFaults;
import dev.rivumi.runtime.lifecycle.steps.AgentClock;
import dev.rivumi.runtime.lifecycle.steps.RunFailure;
import dev.rivumi.runtime.lifecycle.steps.RunLog;
import dev.rivumi.runtime.lifecycle.steps.RunTokenMask;
import dev.rivumi.runtime.lifecycle.steps.StepFailedException;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.runtime.patch.Patch;
import dev.rivumi.runtime.threads.AbandonableTask;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.trees.ListedFiles;
import dev.rivumi.runtime.verdict.MissingPrograms;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** Runs the operator's agent until it ends or its time does, and says how it ended without taking its word. */
public record AgentRunner(Agent agent, Steps steps, RunLog log, RunTokenMask tokenMask) {
    private static final int MAX_OUTPUT_CHARS = 1_100_000;
    private static final int MAX_ANSWER_CHARS = 100_000;
    /** For a program that was killed at the deadline to hand over its output. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    /** Returns a report that has no patch yet. The agent's processes may still be alive. */
    AgentReport run(RunContext context, Duration wallTime) {
        log.add(
                RunEvent.AGENT_STARTED,
                context.isResuming() ? "The agent resumed." : "The agent started.",
                Map.of("model", context.model()));
        AbandonableTask<AgentOutcome> task =
                steps.start(() -> Objects.requireNonNull(agent.run(context), "The agent returned no outcome."));
        boolean killed = !endsInTime(task, context.clock()) && killProgram(context);
        Optional<AgentOutcome> outcome = Optional.empty();
        Optional<RunFailure> failure;
        try {
            outcome = Optional.of(redacted(task.await(AwakeClock.deadlineAfter(killed ? GRACE : Duration.ZERO))));
            failure = outcome.filter(said -> said.exitCode() != 0).map(said -> exited(said, context));
        } catch (TimeoutException e) {
            failure = steps.stopCause().or(() -> Optional.of(timedOut(wallTime)));
        } catch (ExecutionException e) {
            failure = Optional.of(threw(Objects.requireNonNullElse(e.getCause(), e)));
        }
        if (context.clock().hasRunOut() || context.endedInside(CommandResult.Ending.TIMED_OUT)) {
            failure = Optional.of(timedOut(wallTime));
        }
        if (steps.stopCause().isEmpty()) {
            log.add(RunEvent.AGENT_FINISHED, failure.map(RunFailure::message).orElse("The agent finished."));
        }
        return new AgentReport(outcome, Patch.EMPTY, failure);
    }

    private static boolean endsInTime(AbandonableTask<?> agent, AgentClock clock) {
        while (!agent.awaitRelease(clock.deadline())) {
            if (clock.hasRunOut()) {
                return false;
            }
        }
        return true;
    }

    /** A program's own timeout leaves room for reviews and pauses. Returns false if the agent ran none. */
    private boolean killProgram(RunContext context) {
        if (context.argvInside().isEmpty()) {
            return false;
        }
        try {
            steps.run("stop the agent", AwakeClock.deadlineAfter(GRACE), context.sandbox()::killAll);
            return true;
        } catch (StepFailedException e) {
            // The agent is given up on, and its sandbox is destroyed in any case.
            return false;
        }
    }

    private AgentOutcome redacted(AgentOutcome outcome) {
        if (outcome.hasGivenUp()) {
            return AgentOutcome.gaveUp(tokenMask.redact(outcome.answer(), MAX_ANSWER_CHARS));
        }
        return AgentOutcome.of(
                outcome.exitCode(),
                tokenMask.redact(outcome.stdout(), MAX_OUTPUT_CHARS),
                tokenMask.redact(outcome.stderr(), MAX_OUTPUT_CHARS),
                tokenMask.redact(outcome.answer(), MAX_ANSWER_CHARS));
    }

    private static RunFailure timedOut(Duration wallTime) {
        return new RunFailure(
                RunReason.TIMED_OUT,
                "The agent was stopped after its wall time of " + wallTime.toSeconds()
                        + " s. Raise wallTimeSeconds, or make the task smaller.");
    }

    private static RunFailure exited(AgentOutcome outcome, RunContext context) {
        if (outcome.hasGivenUp()) {
            return new RunFailure(
                    RunReason.GAVE_UP, "The agent said that it cannot do the task honestly. Its answer says why.");
        }
        if (context.endedInside(CommandResult.Ending.OUT_OF_MEMORY)) {
            return RunFailure.outOfMemory("The agent");
        }
        String stderr = outcome.stderr().strip();
        String lastLine = UntrustedText.line(stderr.substring(stderr.lastIndexOf('\n') + 1), 500);
        String advice = MissingPrograms.explain(context.argvInside(), outcome.exitCode(), stderr)
                .orElse(lastLine);
        return new RunFailure(
                RunReason.AGENT_FAILED, ("The agent exited with code " + outcome.exitCode() + ". " + advice).strip());
    }

    /** An agent that lets a failure about files escape has misused a working sandbox. */
    private static RunFailure threw(Throwable cause) {
        return HostFaults.behind(cause).isPresent()
                        || (cause instanceof SandboxException failure && !ListedFiles.caused(failure))
                ? RunFailure.because("run the agent", cause)
                : new RunFailure(RunReason.AGENT_FAILED, "The agent threw " + cause);
    }
}
