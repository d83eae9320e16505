package dev.rivumi.runtime.lifecycle;

import dev.rivumi.core.internal.LoggableFailure;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.AgentOutput;
import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.kept.KeptFiles;
import dev.rivumi.runtime.lifecycle.agent.AgentPhase;
import dev.rivumi.runtime.lifecycle.agent.AgentReport;
import dev.rivumi.runtime.lifecycle.checks.Baseline;
import dev.rivumi.runtime.lifecycle.checks.CheckPhase;
import dev.rivumi.runtime.lifecycle.checks.CheckReport;
import dev.rivumi.runtime.lifecycle.checks.PatchJudgments;
import dev.rivumi.runtime.lifecycle.setup.SetupPhase;
import dev.rivumi.runtime.lifecycle.setup.SetupReport;
import dev.rivumi.runtime.lifecycle.steps.RunFailure;
import dev.rivumi.runtime.lifecycle.steps.RunSandboxes;
import dev.rivumi.runtime.lifecycle.steps.RunTokenMask;
import dev.rivumi.runtime.patch.Patch;
import dev.rivumi.runtime.resume.SavedWork;
import dev.rivumi.runtime.setup.SetupOutput;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.verdict.HiddenFiles;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The phases of a run, in order: any set-up, the agent beside the baseline, and then the checks on its patch. */
record RunSequence(
        String runId,
        RunRequest request,
        SetupPhase setup,
        Baseline.Source baselines,
        AgentPhase agent,
        CheckPhase checks,
        KeptFilesSaver keptFiles,
        RunSandboxes sandboxes,
        BooleanSupplier earlierSandboxesGone,
        RunTokenMask tokenMask) {
    private static final Logger LOG = LoggerFactory.getLogger(RunSequence.class);

    /** What the phases found, from which the verdict follows. */
    private record Findings(AgentReport agent, CheckReport checks) {
        static Findings beforeTheAgent(RunFailure failure) {
            return new Findings(AgentReport.notStarted(failure), CheckReport.NONE);
        }
    }

    /** Returns the outcome, once every sandbox has been dealt with. */
    RunResult run() {
        try {
            SetupReport setUp = AwakeClock.againIfPaused(
                    () -> setup.forGiven(request.tree()),
                    report -> report.failure().isPresent());
            return outcome(setUp.failure().map(Findings::beforeTheAgent).orElseGet(() -> work(setUp.tools())));
        } catch (RuntimeException | Error e) {
            LOG.error("Run {} failed on the host.", runId, LoggableFailure.of(e));
            return outcome(Findings.beforeTheAgent(RunFailure.because("finish the run", e)));
        }
    }

    private Findings work(SetupOutput tools) {
        try (Baseline baseline = baselines.withHiddenFiles().start(tools);
                PatchJudgments judgments = new PatchJudgments(checks, baselines, tools, baseline)) {
            Optional<CheckReport> notReproduced =
                    agent.saved().isPresent() ? Optional.empty() : baseline.notReproduced();
            if (notReproduced.isPresent()) {
                return new Findings(AgentReport.NONE, notReproduced.get());
            }
            AgentReport report = agent.run(tools, judgments);
            return new Findings(
                    report,
                    report.deservesChecks()
                            ? judgments.forVerdict(report.patch().edits())
                            : CheckReport.NONE);
        }
    }

    private RunResult outcome(Findings found) {
        sandboxes.releaseUnused();
        AgentReport report = found.agent();
        KeptFiles kept = keptFiles.store(found.checks().kept());
        boolean destroyed = sandboxes.allDestroyed() && earlierSandboxesGone.getAsBoolean();
        Verdict verdict = Verdict.of(report, found.checks(), destroyed);
        Patch patch = report.patch();
        List<String> aboutHiddenFiles = new HiddenFiles(request.hiddenTree())
                .warnings(request.tree(), patch.edits(), found.checks().shown());
        RunResult.Builder result = RunResult.builder(runId)
                .reason(verdict.reason())
                .message(UntrustedText.line(tokenMask.redactMessage(verdict.message())))
                .patch(patch.text())
                .changes(patch.changes())
                .droppedFiles(redacted(patch.droppedFiles().stream()))
                .warnings(redacted(Stream.of(
                                request.warnings(),
                                agent.saved().map(SavedWork::losses).orElse(List.of()),
                                patch.warnings(),
                                aboutHiddenFiles,
                                verdict.warnings(),
                                kept.warnings())
                        .flatMap(List::stream)))
                .checks(found.checks().results())
                .tests(verdict.tests().orElse(null))
                .keptFiles(kept.listing())
                .protections(sandboxes.protections())
                .imageDigest(sandboxes.imageDigest().orElse(null))
                // The commit revokes the token too, in the same transaction, so no stored result has a live one.
                .cleanup(new Cleanup(true, destroyed));
        report.outcome()
                .ifPresent(said -> result.answer(said.answer())
                        .agent(AgentOutput.of(said.exitCode(), said.stdout(), said.stderr())));
        return result.build();
    }

    private List<String> redacted(Stream<String> texts) {
        return texts.map(tokenMask::redact).toList();
    }
}
