package dev.rivumi.runtime.lifecycle;

import dev.rivumi.run.CheckResult;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunStatus;
import java.util.List;

/** How a run ends. It follows from the phases' reports alone. */
record Verdict(RunReason reason, String message) {
    static Verdict of(AgentReport report, Evidence evidence, boolean sandboxesGone) {
        Verdict verdict = report.failure()
                .or(evidence::failure)
                .map(failure -> new Verdict(failure.reason(), failure.message()))
                .or(() -> report.patch().violation().map(why -> new Verdict(RunReason.CHANGE_NOT_ALLOWED, why)))
                .orElseGet(() -> ofChecks(evidence.checks()));
        if (verdict.reason.status() == RunStatus.COMPLETED && !sandboxesGone) {
            verdict = new Verdict(
                    RunReason.CLEANUP_FAILED,
                    verdict.message + " But a sandbox is not confirmed gone. The runtime will keep trying to destroy"
                            + " it; check the backend.");
        }
        return verdict.mentioning(report.patch().warnings());
    }

    private static Verdict ofChecks(List<CheckResult> checks) {
        if (checks.isEmpty()) {
            return new Verdict(RunReason.UNCHECKED, "The agent finished. The request had no checks.");
        }
        for (CheckResult check : checks) {
            if (!check.passed()) {
                return new Verdict(
                        RunReason.CHECKS_FAILED,
                        "The check '" + String.join(" ", check.argv()) + "' exited with code " + check.exitCode() + ". "
                                + MissingPrograms.explain(check.argv(), check.exitCode(), check.output())
                                        .orElse("Its output is in the result."));
            }
        }
        return new Verdict(
                RunReason.VERIFIED,
                checks.size() == 1 ? "The check passed." : "All " + checks.size() + " checks passed.");
    }

    private Verdict mentioning(List<String> warnings) {
        return warnings.isEmpty() ? this : new Verdict(reason, message + " " + String.join(" ", warnings));
    }
}
