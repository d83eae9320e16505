package dev.rivumi.runtime.lifecycle;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.patch.Patch;
import dev.rivumi.runtime.patch.PatchCollector;
import dev.rivumi.runtime.sandboxes.Role;
import dev.rivumi.runtime.sandboxes.Uplink;
import dev.rivumi.runtime.setup.Tools;
import dev.rivumi.runtime.store.Capabilities;
import dev.rivumi.runtime.trees.Layout;
import dev.rivumi.sandbox.Sandbox;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives the agent a sandbox and a token, takes both away again, and collects what it changed. */
record AgentPhase(
        RunRequest request,
        String instruction,
        AgentRunner runner,
        ModelAccess access,
        GitInside git,
        RunSandboxes sandboxes,
        Steps steps,
        RunLog log,
        Redactor redactor) {

    /** @param uncollected why the changes could not be had */
    private record Visit(AgentReport report, Optional<Failure> uncollected) {}

    AgentReport run(Tools tools, Judgings judgings) {
        Layout beside = tools.beside(request.tree());
        Visit visit;
        try {
            Tree repository = git.isFromRepository()
                    ? steps.inStore("make the sandbox's repository", () -> git.ofRequest(List.of()))
                    : Tree.EMPTY;
            visit = sandboxes.use(
                    Role.AGENT,
                    longest(),
                    beside.plus(request.tree()).plus(repository),
                    (sandbox, uplink) -> collect(
                            work(sandbox, uplink, reviews(sandbox, beside.workspace(), judgings)),
                            sandbox,
                            beside.workspace()));
        } catch (StepFailedException e) {
            return AgentReport.notStarted(e.failure());
        } finally {
            access.awaitRevocation();
        }
        return rootCause(visit).map(visit.report()::with).orElse(visit.report());
    }

    /** Returns once the agent has ended and can reach the gateway no more. */
    private AgentReport work(Sandbox sandbox, Uplink uplink, Reviews reviews) {
        try (reviews;
                uplink) {
            try {
                ModelAccess.Grant grant = access.grant(sandboxes.gatewayUrl(), longest());
                redactor.hide(grant.token().reveal());
                try (RunContext context =
                        new RunContext(request, instruction, grant, sandbox, uplink, git, reviews, log)) {
                    return runner.run(context, request.limits().wallTime());
                }
            } finally {
                access.revoke();
            }
        }
    }

    /** A review without checks is quick, and so needs no time of its own. */
    private Duration longest() {
        return request.checks().isEmpty() || request.allowedPaths().isEmpty()
                ? request.limits().wallTime()
                : WallClock.longest(request.limits());
    }

    /** The agent lives on, so a review judges what was read, and the last reading decides whether that still counts. */
    private Reviews reviews(Sandbox sandbox, Tree tools, Judgings judgings) {
        return new Reviews(
                () -> steps.inStore("read the changes", () -> read(sandbox, tools)),
                judgings,
                access,
                new Objections(redactor),
                steps,
                request.limits().checkTime());
    }

    /** An agent that failed still leaves a patch. */
    private Visit collect(AgentReport report, Sandbox sandbox, Tree tools) {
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
            return new Visit(report.with(patch), Optional.empty());
        } catch (StepFailedException e) {
            return new Visit(report, Optional.of(e.failure()));
        }
    }

    private Patch read(Sandbox sandbox, Tree tools) throws IOException {
        return PatchCollector.collect(
                request,
                tools,
                sandbox,
                path -> sandboxes.isMounted(Role.AGENT, Sandbox.WORKSPACE + "/" + path),
                this::screen);
    }

    private Optional<String> screen(Entry file) throws IOException {
        return redactor.finds(file)
                ? Optional.of("holds the run's token, which may not leave the sandbox.")
                : Optional.empty();
    }

    /** A cause comes before the failure that it leads to. */
    private Optional<Failure> rootCause(Visit visit) {
        Capabilities.Spending spent;
        try {
            spent = access.spending();
        } catch (StepFailedException e) {
            return Optional.of(e.failure());
        }
        if (spent.exhausted()) {
            return Optional.of(new Failure(
                    RunReason.BUDGET_EXHAUSTED,
                    "The agent spent its budget: " + spent.usage()
                            + ". Raise maxSteps, maxTokens or maxCost, or make the task smaller."));
        }
        Optional<Failure> own = visit.report().failure();
        return own.filter(failure -> failure.reason() != RunReason.AGENT_FAILED)
                .or(visit::uncollected)
                .or(() -> Optional.ofNullable(spent.providerFailure())
                        .map(why -> new Failure(RunReason.MODEL_FAILED, "The last model call failed. " + why)))
                .or(() -> own);
    }
}
