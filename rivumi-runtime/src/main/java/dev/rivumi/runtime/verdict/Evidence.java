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
public record Evidence(
        PatchScope patch, TreeEvidence baseline, TreeEvidence patched, List<Change> testEdits, TreeEvidence putBack) {
    public static Evidence of(PatchScope patch, TreeEvidence baseline, TreeEvidence patched) {
        List<List<String>> checks =
                patched.checks().stream().map(CheckEvidence::argv).toList();
        return new Evidence(
                patch,
                baseline,
                patched,
                patch.testEdits(checks, TestFiles.ofTheCaller(baseline, patched)),
                TreeEvidence.NONE);
    }

    public Evidence withPutBack(TreeEvidence trial) {
        return new Evidence(patch, baseline, patched, testEdits, trial);
    }

    Evidence withoutBaseline() {
        return new Evidence(patch, TreeEvidence.NONE, patched, testEdits, putBack);
    }
}
