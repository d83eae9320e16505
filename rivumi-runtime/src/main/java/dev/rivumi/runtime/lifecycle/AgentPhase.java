package dev.rivumi.runtime.lifecycle;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RunLimits;
import dev.rivumi.run.AgentOutput;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.sandboxes.Uplink;
import dev.rivumi.runtime.store.Capabilities;
import dev.rivumi.runtime.threads.Deadline;
import dev.rivumi.runtime.threads.Task;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.token.RunToken;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Activates the capability, runs the agent, revokes the capability, and says what went wrong, if anything. */
final class AgentPhase {
    private static final int SPARE_REQUESTS = 2;
    private static final int MAX_OUTPUT_CHARS = 1_100_000;
    private static final int MAX_ANSWER_CHARS = 100_000;
    private static final Duration PROMPT_REVOKE_TIME = Duration.ofMillis(500);
    private static final Duration REVOKE_TIME = Duration.ofSeconds(5);

    /** For a program that was killed at the deadline to hand over its output. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    /** An agent that lets one of these escape has misused a working sandbox. */
    private static final Set<SandboxException.Kind> AGENTS_FAULT = Set.of(
            SandboxException.Kind.NOT_FOUND, SandboxException.Kind.BAD_PATH, SandboxException.Kind.LIMIT_EXCEEDED);

    private final Job job;
    private final RunLimits limits;
    private final Capabilities capabilities;
    private final Set<String> hostPaths = new HashSet<>();
    private @Nullable Task<?> revocation;
    private @Nullable RunEnded failure;
    private Duration timeLeft = Duration.ZERO;

    AgentPhase(Job job) {
        this.job = job;
        limits = job.request().limits();
        capabilities = job.services().store().capabilities();
    }

    /** Returns once the agent has ended and can reach the gateway no more. Its processes may still be alive. */
    void run(Sandbox sandbox, Uplink uplink, Set<String> setupPaths) {
        hostPaths.addAll(setupPaths);
        try (RunContext context = activate(sandbox, uplink, setupPaths)) {
            job.log().add(RunEvent.AGENT_STARTED, "The agent started.", Map.of("model", context.model()));
            failure = runAgent(context);
            if (context.hasBaseline()) {
                hostPaths.add(".git");
            }
        } finally {
            Callable<?> revoke = Executors.callable(() -> capabilities.revoke(job.claim()));
            revocation = job.services().threads().start(() -> Steps.patiently(revoke));
            // A healthy store is waited for, so that no call starts after the open ones are cut.
            revocation.awaitEnd(Deadline.after(PROMPT_REVOKE_TIME));
            uplink.close();
        }
    }

    /** Gives the store a bounded time to confirm. If it cannot, the commit of the result revokes once more. */
    void awaitRevocation() {
        if (revocation != null && !revocation.awaitEnd(Deadline.after(REVOKE_TIME))) {
            revocation.abandon();
        }
    }

    /** Returns what in the workspace is the host's doing, and neither the caller's nor the agent's. */
    Set<String> hostPaths() {
        return hostPaths;
    }

    /** Returns what the agent left of the wall time. */
    Duration timeLeft() {
        return timeLeft;
    }

    /**
     * Returns why the agent's work cannot count, by the gateway's record and the host's own observations. A root cause
     * comes before the failure that it leads to.
     *
     * @param collecting why the changes could not be collected, if so
     */
    Optional<RunEnded> verdict(@Nullable RunEnded collecting) {
        Capabilities.Spending spent = job.steps()
                .inStore(
                        "read the usage",
                        () -> capabilities.spending(job.claim().runId()));
        if (spent.exhausted()) {
            return Optional.of(new RunEnded(
                    RunReason.BUDGET_EXHAUSTED,
                    "The agent spent its budget, in " + spent.requests() + " model requests and "
                            + (spent.inputTokens() + spent.outputTokens())
                            + " tokens. Raise maxSteps or maxTokens, or make the task smaller."));
        }
        if (failure != null && failure.reason() != RunReason.AGENT_FAILED) {
            return Optional.of(failure);
        }
        if (collecting != null) {
            return Optional.of(collecting);
        }
        if (spent.providerFailure() != null) {
            return Optional.of(
                    new RunEnded(RunReason.MODEL_FAILED, "The last model call failed. " + spent.providerFailure()));
        }
        return Optional.ofNullable(failure);
    }

    private RunContext activate(Sandbox sandbox, Uplink uplink, Set<String> setupPaths) {
        int maxRequests = (int) Math.min(Integer.MAX_VALUE, (long) limits.maxSteps() + SPARE_REQUESTS);
        long maxTokens = limits.maxTokens().orElse(Long.MAX_VALUE);
        Deadline deadline = job.steps().inStore("activate the token", () -> {
            // Taken first, so that an agent whose token has expired is always seen to be out of time.
            Deadline end = Deadline.after(limits.wallTime());
            if (!capabilities.activate(job.claim(), maxRequests, maxTokens, limits.wallTime())) {
                // Cancelled or taken over; the store knows which, and its word goes before this one.
                throw RunEnded.cancelled();
            }
            return end;
        });
        Model model = job.services().offer().model(job.request());
        RunToken token = job.services().tokens().mint(job.claim(), model.name(), limits.wallTime());
        job.redactor().hide(token.reveal());
        return new RunContext(job, sandbox, uplink, model, token, deadline, setupPaths);
    }

    private @Nullable RunEnded runAgent(RunContext context) {
        Deadline deadline = context.wallTime();
        Task<AgentOutcome> agent = job.steps()
                .start(() -> Objects.requireNonNull(
                        job.services().offer().agent().run(context), "The agent returned no outcome."));
        RunEnded ended;
        try {
            boolean killed =
                    !agent.awaitRelease(deadline) && !context.argvInside().isEmpty();
            timeLeft = deadline.remaining();
            AgentOutcome outcome = agent.await(killed ? deadline.plus(GRACE) : deadline);
            record(outcome);
            ended = outcome.exitCode() == 0 ? null : exited(outcome, context);
        } catch (TimeoutException e) {
            ended = timedOut();
        } catch (ExecutionException e) {
            ended = threw(Objects.requireNonNullElse(e.getCause(), e));
        }
        job.steps().throwIfStopped();
        if (deadline.passed() || context.endedInside(CommandResult.Ending.TIMED_OUT)) {
            ended = timedOut();
        }
        job.log().add(RunEvent.AGENT_FINISHED, ended == null ? "The agent finished." : ended.message());
        return ended;
    }

    private void record(AgentOutcome outcome) {
        Redactor redactor = job.redactor();
        job.result()
                .answer(redactor.redact(outcome.answer(), MAX_ANSWER_CHARS))
                .agent(AgentOutput.of(
                        outcome.exitCode(),
                        redactor.redact(outcome.stdout(), MAX_OUTPUT_CHARS),
                        redactor.redact(outcome.stderr(), MAX_OUTPUT_CHARS)));
    }

    private RunEnded timedOut() {
        return new RunEnded(
                RunReason.TIMED_OUT,
                "The agent was stopped after its wall time of "
                        + limits.wallTime().toSeconds() + " s. Raise wallTimeSeconds, or make the task smaller.");
    }

    private RunEnded exited(AgentOutcome outcome, RunContext context) {
        if (context.endedInside(CommandResult.Ending.OUT_OF_MEMORY)) {
            return RunEnded.outOfMemory("The agent");
        }
        String stderr = job.redactor().redact(outcome.stderr()).strip();
        String lastLine = UntrustedText.line(stderr.substring(stderr.lastIndexOf('\n') + 1), 500);
        String advice = MissingPrograms.explain(context.argvInside(), outcome.exitCode(), stderr)
                .orElse(lastLine);
        return new RunEnded(
                RunReason.AGENT_FAILED, ("The agent exited with code " + outcome.exitCode() + ". " + advice).strip());
    }

    private static RunEnded threw(Throwable cause) {
        return cause instanceof SandboxException failure && !AGENTS_FAULT.contains(failure.kind())
                ? RunEnded.because("run the agent", failure)
                : new RunEnded(RunReason.AGENT_FAILED, "The agent threw " + cause);
    }
}
