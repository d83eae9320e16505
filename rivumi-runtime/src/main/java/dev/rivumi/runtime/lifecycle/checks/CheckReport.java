package dev.rivumi.runtime.lifecycle.checks;

import dev.rivumi.run.CheckResult;
import dev.rivumi.runtime.evidence.TreeEvidence;
import dev.rivumi.runtime.kept.KeptFiles;
import dev.rivumi.runtime.lifecycle.steps.RunFailure;
import dev.rivumi.runtime.verdict.PatchEvidence;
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
public record CheckReport(
        TreeEvidence shown, Optional<PatchEvidence> evidence, Optional<RunFailure> failure, KeptFiles kept) {
    public static final CheckReport NONE =
            new CheckReport(TreeEvidence.NONE, Optional.empty(), Optional.empty(), KeptFiles.NOTHING);

    static CheckReport of(PatchEvidence evidence) {
        return new CheckReport(evidence.patched(), Optional.of(evidence), Optional.empty(), KeptFiles.NOTHING);
    }

    static CheckReport failed(TreeEvidence soFar, RunFailure failure) {
        return new CheckReport(soFar, Optional.empty(), Optional.of(failure), KeptFiles.NOTHING);
    }

    CheckReport keeping(KeptFiles files) {
        return new CheckReport(shown, evidence, failure, files);
    }

    public List<CheckResult> results() {
        return shown.checks().stream()
                .map(check -> CheckResult.of(check.argv(), check.exitCode(), check.output())
                        .withDuration(check.duration()))
                .toList();
    }
}
