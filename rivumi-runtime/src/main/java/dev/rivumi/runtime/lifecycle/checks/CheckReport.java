package dev.rivumi.runtime.lifecycle.checks;

import dev.rivumi.run.CheckResult;
import dev.rivumi.runtime.evidence.TreeEvidence;
import dev.rivumi.runtime.kept.Kept;
import dev.rivumi.runtime.lifecycle.steps.Failure;
import dev.rivumi.runtime.verdict.Evidence;
import java.util.List;
import java.util.Optional;

/**
 * What came of judging one patch.
 *
 * @param shown the checks that the result lists
 * @param evidence absent if the request has no checks, or they could not be run
 * @param failure why they could not
 * @param kept what was brought back from their sandbox
 */
public record CheckReport(TreeEvidence shown, Optional<Evidence> evidence, Optional<Failure> failure, Kept kept) {
    public static final CheckReport NONE =
            new CheckReport(TreeEvidence.NONE, Optional.empty(), Optional.empty(), Kept.NOTHING);

    static CheckReport of(Evidence evidence) {
        return new CheckReport(evidence.patched(), Optional.of(evidence), Optional.empty(), Kept.NOTHING);
    }

    static CheckReport failed(TreeEvidence soFar, Failure failure) {
        return new CheckReport(soFar, Optional.empty(), Optional.of(failure), Kept.NOTHING);
    }

    CheckReport keeping(Kept files) {
        return new CheckReport(shown, evidence, failure, files);
    }

    public List<CheckResult> results() {
        return shown.checks().stream()
                .map(check -> CheckResult.of(check.argv(), check.exitCode(), check.output())
                        .withDuration(check.duration()))
                .toList();
    }
}
