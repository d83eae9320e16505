package dev.rivumi.runtime.lifecycle.checks;

import dev.rivumi.core.tree.Change;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.runtime.evidence.CheckEvidence;
import dev.rivumi.runtime.evidence.CheckRunner;
import dev.rivumi.runtime.evidence.TreeEvidence;
import dev.rivumi.runtime.evidence.report.TestReport;
import dev.rivumi.runtime.lifecycle.setup.SetupPhase;
import dev.rivumi.runtime.lifecycle.steps.RunLog;
import dev.rivumi.runtime.lifecycle.steps.StepFailedException;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.runtime.sandboxes.SandboxRole;
import dev.rivumi.runtime.setup.SetupOutput;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.trees.StartingFiles;
import dev.rivumi.runtime.verdict.CheckVerdict;
import dev.rivumi.runtime.verdict.HiddenFiles;
import dev.rivumi.runtime.verdict.PatchEvidence;
import dev.rivumi.runtime.verdict.tests.PatchScope;
import dev.rivumi.runtime.verdict.tests.TestPermission;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** Gathers the evidence on a patch, in sandboxes that the agent never entered. */
public record CheckPhase(RunRequest request, SetupPhase setup, CheckSandboxes checkSandboxes, Steps steps, RunLog log) {
    /** Returns the final judging, which is never fed back. */
    CheckPhase withHiddenFiles() {
        return new CheckPhase(request, setup, checkSandboxes.withHiddenFiles(), steps, log);
    }

    /**
     * Runs the checks as patched and, if the patch touches the caller's tests, again with those put back. If they fail,
     * the baseline is not given up on, since a later patch may need it.
     */
    CheckReport judge(List<Change> edits, SetupOutput given, Baseline baseline) {
        return AwakeClock.againIfPaused(
                () -> {
                    KeptFilesSoFar files = new KeptFilesSoFar(request.keep(), steps);
                    return judge(edits, given, baseline, files).keeping(files.kept());
                },
                report -> report.failure().isPresent() || report.shown().wasCutShort());
    }

    /** Completes the run's last judging: if its checks failed, they are compared with all that the baseline has shown. */
    static CheckReport conclude(CheckReport report, Baseline baseline) {
        PatchEvidence evidence = report.evidence().orElse(null);
        if (evidence == null
                || evidence.patched().exitedZero()
                || evidence.patched().wasCutShort()
                || !evidence.baseline().wasCutShort()) {
            return report;
        }
        try {
            TreeEvidence original = baseline.await(BaselineSilence.after(evidence.patch(), evidence.patched()));
            return CheckReport.of(PatchEvidence.of(evidence.patch(), original, evidence.patched()))
                    .keeping(report.kept());
        } catch (StepFailedException e) {
            return CheckReport.failed(evidence.patched(), e.failure()).keeping(report.kept());
        }
    }

    private CheckReport judge(List<Change> edits, SetupOutput given, Baseline baseline, KeptFilesSoFar files) {
        if (request.checks().isEmpty()) {
            return CheckReport.NONE;
        }
        HiddenFiles hidden = checkSandboxes.hidden();
        if (!hidden.equals(baseline.hidden())) {
            throw new IllegalStateException("A patch and its baseline must be checked with the same hidden files.");
        }
        PatchScope patch = new PatchScope(
                hidden.over(request.tree()), edits, TestPermission.of(request).except(hidden.files()));
        List<CheckEvidence> ran = new ArrayList<>();
        try {
            SetupOutput tools = checkSandboxes.commands().isEmpty() ? SetupOutput.NONE : toolsFor(edits, given);
            runAsPatched(edits, tools, ran, files);
            TreeEvidence patched = new TreeEvidence(List.copyOf(ran));
            if (edits.isEmpty() || patched.wasCutShort()) {
                return CheckReport.of(PatchEvidence.of(patch, edits.isEmpty() ? patched : TreeEvidence.NONE, patched));
            }
            Duration silenceLimit = BaselineSilence.after(patch, patched);
            TreeEvidence original =
                    patched.exitedZero() ? baseline.await(silenceLimit) : baseline.awaitWithoutGivingUp(silenceLimit);
            PatchEvidence evidence = withTestsPutBack(PatchEvidence.of(patch, original, patched), tools);
            if (baseline.isFromCache() && CheckVerdict.failsOnTheBaselinesWord(evidence)) {
                evidence = withTestsPutBack(PatchEvidence.of(patch, baseline.runAgain(silenceLimit), patched), tools);
            }
            return CheckReport.of(evidence);
        } catch (StepFailedException e) {
            return CheckReport.failed(new TreeEvidence(ran), e.failure());
        }
    }

    /** The whitespace check goes first, before any patched code has run. */
    private void runAsPatched(List<Change> edits, SetupOutput tools, List<CheckEvidence> ran, KeptFilesSoFar files) {
        List<List<String>> commands = checkSandboxes.commands();
        boolean whitespace = request.checks().contains(WhitespaceCheck.ARGV);
        // A set-up could leave settings, or a git of its own, that switch it off. A service could run the patch.
        boolean hasServices = !checkSandboxes.environment().services().isEmpty();
        boolean apart = whitespace && (commands.isEmpty() || !tools.isEmpty() || hasServices);
        if (apart) {
            checkSandboxes
                    .sandboxes()
                    .use(
                            steps,
                            SandboxRole.CHECK,
                            checkTime(),
                            StartingFiles.EMPTY,
                            (sandbox, tunnel) -> checkWhitespace(edits, sandbox, ran));
        }
        if (!commands.isEmpty()) {
            checkSandboxes.use(SandboxRole.CHECK, edits, tools, (sandbox, runner) -> {
                if (whitespace && !apart) {
                    checkWhitespace(edits, sandbox, ran);
                }
                return checkSandboxes.runAll(ran, (argv, time) -> {
                    CheckEvidence check = logged(argv, () -> run(runner, argv, time));
                    files.addFrom(sandbox);
                    return check;
                });
            });
        }
    }

    private PatchEvidence withTestsPutBack(PatchEvidence evidence, SetupOutput tools) {
        if (evidence.testEdits().isEmpty()
                || checkSandboxes.commands().isEmpty()
                || !CheckVerdict.of(evidence).passed()) {
            return evidence;
        }
        List<Change> rest = evidence.patch().without(evidence.testEdits());
        return evidence.withPutBack(checkSandboxes.use(
                SandboxRole.CHECK,
                rest,
                toolsFor(rest, tools),
                (sandbox, runner) ->
                        checkSandboxes.runAll(new ArrayList<>(), (argv, time) -> run(runner, argv, time))));
    }

    private SetupOutput toolsFor(List<Change> edits, SetupOutput known) {
        return setup.forPatched(request.tree().with(edits), known);
    }

    private CheckEvidence run(CheckRunner runner, List<String> argv, Duration time) {
        return steps.call("run a check", CheckSandboxes.latest(time), () -> runner.run(argv, time));
    }

    private boolean checkWhitespace(List<Change> edits, Sandbox sandbox, List<CheckEvidence> ran) {
        Command command = CheckRunner.command(WhitespaceCheck.ARGV, checkTime());
        Callable<CheckEvidence> check = () -> {
            long start = AwakeClock.nanoTime();
            CommandResult result = WhitespaceCheck.run(command, request.tree(), edits, checkSandboxes.git(), sandbox);
            return CheckEvidence.of(command.argv(), result, AwakeClock.since(start), TestReport.NONE);
        };
        return ran.add(
                logged(command.argv(), () -> steps.call("run a check", CheckSandboxes.latest(checkTime()), check)));
    }

    private CheckEvidence logged(List<String> argv, Supplier<CheckEvidence> run) {
        String name = String.join(" ", argv);
        log.add(RunEvent.CHECK_STARTED, name, Map.of("check", name));
        CheckEvidence check = run.get();
        log.add(
                RunEvent.CHECK_FINISHED,
                name + (check.exitedZero() ? " passed." : " failed."),
                Map.of("check", name, "exitCode", Integer.toString(check.exitCode())));
        return check;
    }

    private Duration checkTime() {
        return request.limits().checkTime();
    }
}
