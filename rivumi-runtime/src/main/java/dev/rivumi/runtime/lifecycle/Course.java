package dev.rivumi.runtime.lifecycle;

import dev.rivumi.core.internal.Trace;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.AgentOutput;
import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.patch.Patch;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The course of a run: any set-up, the agent in one sandbox, and the checks on its patch in another. */
record Course(
        String runId,
        RunRequest request,
        SetupPhase setup,
        AgentPhase agent,
        CheckPhase checks,
        RunSandboxes sandboxes,
        Redactor redactor) {
    private static final Logger LOG = LoggerFactory.getLogger(Course.class);
    static final int MAX_MESSAGE_CHARS = 4_000;

    /** Returns the outcome, once every sandbox has been dealt with. */
    RunResult run() {
        try {
            SetupReport setUp = setup.forGiven(request.tree());
            AgentReport report = setUp.failure().map(AgentReport::notStarted).orElseGet(() -> agent.run(setUp.tools()));
            Evidence evidence = report.deservesChecks() ? checks.run(report, setUp.tools()) : Evidence.NONE;
            return outcome(report, evidence);
        } catch (RuntimeException | Error e) {
            LOG.error("Run {} failed on the host.", runId, Trace.of(e));
            return outcome(AgentReport.notStarted(Failure.because("finish the run", e)), Evidence.NONE);
        }
    }

    private RunResult outcome(AgentReport report, Evidence evidence) {
        sandboxes.releaseUnused();
        Verdict verdict = Verdict.of(report, evidence, sandboxes.allDestroyed());
        Patch patch = report.patch();
        RunResult.Builder result = RunResult.builder(runId)
                .reason(verdict.reason())
                .message(UntrustedText.line(redactor.redact(verdict.message(), MAX_MESSAGE_CHARS)))
                .patch(patch.text())
                .changes(patch.changes())
                .droppedFiles(redacted(patch.droppedFiles().stream()))
                .warnings(redacted(Stream.concat(request.warnings().stream(), patch.warnings().stream())))
                .checks(evidence.checks())
                .protections(sandboxes.protections())
                .imageDigest(sandboxes.imageDigest().orElse(null))
                // The commit revokes the token too, in the same transaction, so no stored result has a live one.
                .cleanup(new Cleanup(true, sandboxes.allDestroyed()));
        report.outcome()
                .ifPresent(said -> result.answer(said.answer())
                        .agent(AgentOutput.of(said.exitCode(), said.stdout(), said.stderr())));
        return result.build();
    }

    private List<String> redacted(Stream<String> texts) {
        return texts.map(redactor::redact).toList();
    }
}
