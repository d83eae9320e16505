package dev.rivumi.runtime.lifecycle.agent;

import dev.rivumi.runtime.evidence.CheckEvidence;
import dev.rivumi.runtime.lifecycle.checks.CheckReport;
import dev.rivumi.runtime.lifecycle.steps.RunTokenMask;
import dev.rivumi.runtime.verdict.CheckVerdict;
import dev.rivumi.runtime.verdict.PatchEvidence;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Words what a review found, for a model. */
record ReviewFeedback(RunTokenMask tokenMask) {
    private static final int MAX_OUTPUT_CHARS = 24_000;

    String toViolation(String violation) {
        return refusal(violation) + " Undo those changes. The checks have not been run.";
    }

    Optional<String> toChecks(CheckReport report) {
        return report.failure()
                .map(failure -> refusal(failure.message()))
                .or(() -> report.evidence().flatMap(this::toEvidence));
    }

    String toLeftOut(List<String> warnings) {
        return tokenMask.redactMessage(String.join(" ", warnings))
                + " If the task needs any of that, put it where you may. If not, leave it.";
    }

    private Optional<String> toEvidence(PatchEvidence evidence) {
        CheckVerdict verdict = CheckVerdict.of(evidence);
        if (verdict.passed()) {
            return Optional.empty();
        }
        List<CheckEvidence> failed = (evidence.patched().failed() ? evidence.patched() : evidence.putBack())
                .checks().stream().filter(CheckEvidence::failed).toList();
        return Optional.of(refusal(verdict.message())
                + failed.stream()
                        .map(check -> "\n\n$ " + check.name() + "\n"
                                + tokenMask.redact(check.output().stripTrailing(), MAX_OUTPUT_CHARS / failed.size()))
                        .collect(Collectors.joining()));
    }

    private String refusal(String message) {
        return "Your work would be refused with this message to the user, whose settings you cannot change: "
                + tokenMask.redactMessage(message);
    }
}
