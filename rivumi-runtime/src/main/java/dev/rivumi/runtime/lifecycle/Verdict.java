package dev.rivumi.runtime.lifecycle;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.TestSummary;
import dev.rivumi.runtime.lifecycle.agent.AgentReport;
import dev.rivumi.runtime.lifecycle.checks.CheckReport;
import dev.rivumi.runtime.verdict.CheckVerdict;
import java.util.List;
import java.util.Optional;

/** How a run ends. It follows from the phases' reports alone. */
record Verdict(RunReason reason, String message, Optional<TestSummary> tests, List<String> warnings) {
    static Verdict of(AgentReport agent, CheckReport checks, boolean sandboxesGone) {
        Verdict verdict = agent.failure()
                .or(checks::failure)
                .map(failure -> plain(failure.reason(), failure.message()))
                .or(() -> agent.patch().violation().map(why -> plain(RunReason.CHANGE_NOT_ALLOWED, why)))
                .or(() -> checks.evidence().map(CheckVerdict::of).map(Verdict::of))
                .orElseGet(() -> plain(RunReason.UNCHECKED, "The agent finished. The request had no checks."));
        if (verdict.reason.status() == RunStatus.COMPLETED && !sandboxesGone) {
            verdict = verdict.adding(
                    RunReason.CLEANUP_FAILED,
                    "But a sandbox is not confirmed gone. The runtime will keep trying to destroy it; check the backend.");
        }
        List<String> leftOut = agent.patch().warnings();
        return leftOut.isEmpty() ? verdict : verdict.adding(verdict.reason, String.join(" ", leftOut));
    }

    private static Verdict of(CheckVerdict checks) {
        return new Verdict(checks.reason(), checks.message(), checks.tests(), checks.warnings());
    }

    private static Verdict plain(RunReason reason, String message) {
        return new Verdict(reason, message, Optional.empty(), List.of());
    }

    private Verdict adding(RunReason newReason, String sentences) {
        return new Verdict(newReason, message + " " + sentences, tests, warnings);
    }
}
