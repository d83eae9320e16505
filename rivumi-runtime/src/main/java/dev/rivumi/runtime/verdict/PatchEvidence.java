package dev.rivumi.runtime.verdict;

import dev.rivumi.core.tree.Change;
import dev.rivumi.runtime.evidence.CheckEvidence;
import dev.rivumi.runtime.evidence.TreeEvidence;
import dev.rivumi.runtime.verdict.tests.PatchScope;
import java.util.List;

/**
 * All that the checks showed about one patch.
 *
 * @param baseline the checks on the original files, as far as they came
 * @param patched the checks on the patched files
 * @param testEdits the patch's changes to tests and hooks that the request does not allow to decide
 * @param putBack the checks with those changes undone; {@link TreeEvidence#NONE} if there was no need
 */
public record PatchEvidence(
        PatchScope patch, TreeEvidence baseline, TreeEvidence patched, List<Change> testEdits, TreeEvidence putBack) {
    public static PatchEvidence of(PatchScope patch, TreeEvidence baseline, TreeEvidence patched) {
        List<List<String>> checks =
                patched.checks().stream().map(CheckEvidence::argv).toList();
        return new PatchEvidence(
                patch,
                baseline,
                patched,
                patch.testEdits(checks, TestFiles.ofTheCaller(baseline, patched)),
                TreeEvidence.NONE);
    }

    public PatchEvidence withPutBack(TreeEvidence checked) {
        return new PatchEvidence(patch, baseline, patched, testEdits, checked);
    }

    PatchEvidence withoutBaseline() {
        return new PatchEvidence(patch, TreeEvidence.NONE, patched, testEdits, putBack);
    }
}
