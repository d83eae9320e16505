package dev.rivumi.runtime.lifecycle.agent;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.lifecycle.checks.PatchJudgments;
import dev.rivumi.runtime.lifecycle.steps.AgentClock;
import dev.rivumi.runtime.lifecycle.steps.RunFailure;
import dev.rivumi.runtime.lifecycle.steps.RunGitFolders;
import dev.rivumi.runtime.lifecycle.steps.RunLog;
import dev.rivumi.runtime.lifecycle.steps.RunSandboxes;
import dev.rivumi.runtime.lifecycle.steps.RunTokenMask;
import dev.rivumi.runtime.lifecycle.steps.StepFailedException;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.runtime.patch.Patch;
import dev.rivumi.runtime.patch.PatchCollector;
import dev.rivumi.runtime.patch.WorkspaceEdits;
import dev.rivumi.runtime.resume.SavedWork;
import dev.rivumi.runtime.resume.WorkSaver;
import dev.rivumi.runtime.sandboxes.GatewayTunnel;
import dev.rivumi.runtime.sandboxes.SandboxRole;
import dev.rivumi.runtime.setup.SetupOutput;
import dev.rivumi.runtime.store.TokenLedger;
import dev.rivumi.runtime.trees.StartingFiles;
import dev.rivumi.sandbox.Sandbox;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Gives the agent a sandbox and a token, takes both away again, and collects what it changed.
 *
 * @param saved what an earlier attempt left to go on with
 * @param work the steps that a shutdown of the host ends at once
 * @param steps those that it lets finish, so that the work is kept
 */
public record AgentPhase(
        RunRequest request,
        String instruction,
        Optional<SavedWork> saved,
        AgentRunner runner,
        ModelAccess access,
        RunGitFolders git,
        RunSandboxes sandboxes,
        WorkSaver workSaver,
        Steps work,
        Steps steps,
        RunLog log,
        RunTokenMask tokenMask) {

    /** @param uncollected why the changes could not be had */
    private record Collected(AgentReport report, Optional<RunFailure> uncollected) {}

    /** How the agent ended, and with how much of its wall time unused. */
    private record AgentEnd(AgentReport report, Duration timeLeft) {}

    public AgentReport run(SetupOutput tools, PatchJudgments judgments) {
        Collected collected;
        try {
            collected = saved.flatMap(SavedWork::finished)
                    .map(this::recall)
                    .orElseGet(() -> runInSandbox(tools, judgments));
        } catch (StepFailedException e) {
            return AgentReport.notStarted(e.failure());
        } finally {
            access.awaitRevocation();
        }
        AgentReport report = rootCause(collected).map(collected.report()::with).orElse(collected.report());
        return report.lostItsHost() && collected.uncollected().isPresent() ? report.with(Patch.UNCOLLECTED) : report;
    }

    /** An agent that finished on another host is not run again. */
    private Collected recall(SavedWork.Finished finished) {
        Patch patch = steps.inStore(
                "read the saved patch",
                () -> Patch.of(request, savedFiles(), finished.droppedFiles(), finished.warnings()));
        return new Collected(
                new AgentReport(Optional.of(finished.outcome()), patch, Optional.empty()), Optional.empty());
    }

    private Collected runInSandbox(SetupOutput tools, PatchJudgments judgments) {
        StartingFiles beside = tools.beside(request.tree());
        Tree repository = git.isFromRepository()
                ? work.inStore("make the sandbox's repository", () -> git.ofRequest(List.of()))
                : Tree.EMPTY;
        StartingFiles original = beside.plus(request.tree()).plus(repository);
        // A backend takes a layer for unchanged, so saved work goes on top of the original, its deletions too.
        boolean layered = sandboxes.layers(work, original);
        StartingFiles files = layered ? original : savedFiles().deleteFrom(original);
        return sandboxes.use(work, SandboxRole.AGENT, longest(), files, (sandbox, tunnel) -> {
            if (saved.isPresent()) {
                work.runInStore(
                        "put the saved work in the sandbox", () -> savedFiles().applyTo(sandbox, layered));
            }
            Sandbox served = sandboxes.withServices(work, sandbox);
            try (AgentReviews reviews = reviews(sandbox, beside.workspace(), judgments)) {
                AgentEnd ended = work(served, tunnel, reviews);
                Collected collected = collect(ended.report(), sandbox, beside.workspace());
                if (collected.uncollected().isEmpty()) {
                    offer(collected.report(), ended.timeLeft(), sandbox, beside.workspace());
                }
                return collected;
            }
        });
    }

    /** Returns once the agent has ended and can reach the gateway no more. */
    private AgentEnd work(Sandbox sandbox, GatewayTunnel tunnel, AgentReviews reviews) {
        try (tunnel) {
            try {
                ModelAccess.Grant grant = access.grant(
                        sandboxes.gatewayUrl(),
                        wallTime(),
                        longest(),
                        sandbox.gatewayUrl().isPresent());
                tokenMask.hide(grant.token().reveal());
                try (RunContext context = new RunContext(
                        request,
                        instruction,
                        saved.map(SavedWork::notice),
                        grant,
                        sandbox,
                        tunnel,
                        git,
                        reviews,
                        log)) {
                    AgentReport report = runner.run(context, request.limits().wallTime());
                    return new AgentEnd(report, grant.clock().deadline().remaining());
                }
            } finally {
                access.revoke();
            }
        }
    }

    /** Lets another host go on from here, should this one be shutting down. */
    private void offer(AgentReport report, Duration timeLeft, Sandbox sandbox, Tree tools) {
        if (report.deservesChecks()) {
            workSaver.offerFinished(report.patch(), report.outcome().orElseThrow());
        } else if (report.lostItsHost()) {
            workSaver.offerUnfinished(
                    report.patch(),
                    timeLeft,
                    () -> WorkspaceEdits.read(sandbox, request.tree().plus(tools), this::isMounted, this::screen));
            workSaver.await();
        }
    }

    private WorkspaceEdits savedFiles() {
        return saved.map(SavedWork::files).orElse(WorkspaceEdits.NONE);
    }

    private Duration wallTime() {
        return saved.map(SavedWork::timeLeft).orElse(request.limits().wallTime());
    }

    /** A review without checks is quick, and so needs no time of its own. */
    private Duration longest() {
        return request.checks().isEmpty() || request.allowedPaths().isEmpty()
                ? wallTime()
                : AgentClock.longest(request.limits())
                        .minus(request.limits().wallTime())
                        .plus(wallTime());
    }

    /** The agent lives on, so a review judges what was read, and the last reading decides whether that still counts. */
    private AgentReviews reviews(Sandbox sandbox, Tree tools, PatchJudgments judgments) {
        return new AgentReviews(
                () -> work.inStore("read the changes", () -> read(sandbox, tools)),
                judgments,
                access,
                new ReviewFeedback(tokenMask),
                work,
                request.limits().checkTime());
    }

    /** An agent that failed still leaves a patch. */
    private Collected collect(AgentReport report, Sandbox sandbox, Tree tools) {
        try {
            Patch patch = steps.inStore("collect the changes", () -> {
                sandbox.killAll();
                return read(sandbox, tools);
            });
            int changed = patch.edits().size();
            log.add(
                    RunEvent.PATCH_READY,
                    changed + (changed == 1 ? " file" : " files") + " changed.",
                    Map.of("changedFiles", Integer.toString(changed)));
            return new Collected(report.with(patch), Optional.empty());
        } catch (StepFailedException e) {
            return new Collected(report, Optional.of(e.failure()));
        }
    }

    private Patch read(Sandbox sandbox, Tree tools) throws IOException {
        return PatchCollector.collect(request, tools, sandbox, this::isMounted, this::screen);
    }

    private boolean isMounted(String path) {
        return sandboxes.isMounted(SandboxRole.AGENT, Sandbox.WORKSPACE + "/" + path);
    }

    private Optional<String> screen(Entry file) throws IOException {
        return tokenMask.finds(file)
                ? Optional.of("holds the run's token, which may not leave the sandbox.")
                : Optional.empty();
    }

    /** A cause comes before the failure that it leads to. */
    private Optional<RunFailure> rootCause(Collected collected) {
        TokenLedger.Spending spent;
        try {
            spent = access.spending();
        } catch (StepFailedException e) {
            return Optional.of(e.failure());
        }
        if (spent.exhausted()) {
            return Optional.of(new RunFailure(
                    RunReason.BUDGET_EXHAUSTED,
                    "The agent spent its budget: " + spent.usage()
                            + ". Raise maxSteps, maxTokens or maxCost, or make the task smaller."));
        }
        Optional<RunFailure> own = collected.report().failure();
        return own.filter(failure -> failure.reason() != RunReason.AGENT_FAILED)
                .or(collected::uncollected)
                .or(() -> Optional.ofNullable(spent.providerFailure())
                        .map(why -> new RunFailure(RunReason.MODEL_FAILED, "The last model call failed. " + why)))
                .or(() -> own);
    }
}
