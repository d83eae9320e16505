package dev.rivumi.runtime.verdict;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.run.TestSummary;
import dev.rivumi.runtime.evidence.TreeEvidence;
import dev.rivumi.runtime.evidence.report.TestId;
import dev.rivumi.runtime.verdict.tests.TestComparison.Fate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/** The tests of all checks together. One that several checks run counts once. */
final class TestTotals {
    private static final int MAX_NAMES = 1_000;

    private final List<ComparedCheck> checks;
    private final Map<TestId, Fate> fates = new LinkedHashMap<>();

    TestTotals(List<ComparedCheck> checks) {
        this.checks = checks;
        for (ComparedCheck check : checks) {
            check.fates()
                    .forEach((test, fate) -> fates.merge(test, fate, BinaryOperator.maxBy(Comparator.naturalOrder())));
        }
    }

    Optional<TestSummary> summary() {
        if (fates.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new TestSummary(
                (int) fates.values().stream().filter(Fate::passes).count(),
                names(Fate.FIXED::equals),
                names(Set.of(Fate.BROKEN, Fate.ADDED_AND_FAILS)::contains),
                names(Fate.STILL_FAILS::equals),
                names(Fate::isDropped),
                names(Set.of(Fate.ADDED, Fate.ADDED_AND_SKIPPED, Fate.ADDED_AND_FAILS)::contains)));
    }

    /** Says what was shown, as in " Tests: 2 fixed, 310 still passing.", and what was not. */
    String sentences(TreeEvidence baseline) {
        List<String> counts = new ArrayList<>();
        count(counts, "broken", Fate.BROKEN, Fate.ADDED_AND_FAILS);
        count(counts, "still failing", Fate.STILL_FAILS);
        count(counts, "fixed", Fate.FIXED);
        count(counts, "still passing", Fate.STILL_PASSES);
        count(counts, "passing", Fate.PASSES);
        count(counts, "added", Fate.ADDED);
        count(counts, "missing", Fate.MISSING);
        count(counts, "newly skipped", Fate.NEWLY_SKIPPED);
        count(counts, "skipped", Fate.SKIPPED, Fate.SKIPPED_AS_BEFORE, Fate.ADDED_AND_SKIPPED);
        count(counts, "not reached", Fate.NOT_REACHED);
        return (counts.isEmpty() ? "" : " Tests: " + String.join(", ", counts) + ".") + unknown(baseline);
    }

    /** Says which checks showed no more than their exit status. */
    String limits() {
        List<String> names = checks.stream()
                .filter(ComparedCheck::hasOnlyAnExitStatus)
                .map(compared -> compared.check().name())
                .toList();
        if (names.isEmpty()) {
            return "";
        }
        return names.size() == checks.size()
                ? " No test report was given, so no more is known than the exit status."
                : " Of " + VerdictWording.some(names) + " no more is known than the exit status.";
    }

    private String unknown(TreeEvidence baseline) {
        if (baseline.wasCutShort()) {
            return " The baseline, on the original files, did not finish, so what it did not reach is unknown.";
        }
        long unreached = fates.values().stream().filter(Fate.PASSES::equals).count();
        return unreached == 0
                ? ""
                : " The baseline did not reach " + Texts.number(unreached)
                        + " of them, so their outcome on the original files is unknown.";
    }

    private void count(List<String> counts, String words, Fate... kinds) {
        long count = fates.values().stream().filter(Set.of(kinds)::contains).count();
        if (count > 0) {
            counts.add(Texts.number(count) + " " + words);
        }
    }

    private List<String> names(Predicate<Fate> wanted) {
        return fates.entrySet().stream()
                .filter(test -> wanted.test(test.getValue()))
                .limit(MAX_NAMES)
                .map(test -> test.getKey().toString())
                .toList();
    }
}
