package dev.rivumi.runtime.verdict;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.request.RunRequest;
import dev.rivumi.runtime.evidence.CheckEvidence;
import dev.rivumi.runtime.evidence.TreeEvidence;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The checks that cannot pass without the hidden files, so that their failure in a review says nothing of the patch.
 * What the patched code does has no part in picking them, or it could guess at hidden names.
 */
public final class HiddenOnlyChecks {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}_-]+");

    private final Set<String> hiddenNames;

    public HiddenOnlyChecks(RunRequest request) {
        hiddenNames = request.hiddenTree().entries().stream()
                .map(Entry::path)
                .filter(path -> request.tree().find(path).isEmpty())
                .flatMap(path -> BETWEEN_WORDS.splitAsStream(Entry.nameOf(path)).limit(1))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
    }

    /** Returns the evidence of the other checks. */
    public PatchEvidence removeFrom(PatchEvidence evidence) {
        TreeEvidence baseline = evidence.baseline();
        return new PatchEvidence(
                evidence.patch(),
                baseline,
                others(evidence.patched(), baseline),
                evidence.testEdits(),
                others(evidence.putBack(), baseline));
    }

    private TreeEvidence others(TreeEvidence checked, TreeEvidence baseline) {
        return new TreeEvidence(checked.checks().stream()
                .filter(check -> !namesAHiddenFile(check.argv()) && !findsNoTest(check.argv(), baseline))
                .toList());
    }

    private boolean namesAHiddenFile(List<String> argv) {
        return argv.stream().flatMap(BETWEEN_WORDS::splitAsStream).anyMatch(hiddenNames::contains);
    }

    private static boolean findsNoTest(List<String> argv, TreeEvidence baseline) {
        return baseline.find(argv)
                .map(CheckEvidence::report)
                .filter(report -> !report.isEmpty() && !report.hasTests())
                .isPresent();
    }
}
