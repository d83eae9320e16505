package dev.rivumi.runtime.verdict;

import dev.rivumi.runtime.evidence.CheckEvidence;
import dev.rivumi.runtime.evidence.TreeEvidence;
import dev.rivumi.runtime.evidence.report.TestId;
import dev.rivumi.runtime.evidence.report.TestOutcome;
import dev.rivumi.runtime.evidence.report.TestReport;
import dev.rivumi.runtime.verdict.tests.PatchScope;
import dev.rivumi.runtime.verdict.tests.TestComparison;
import dev.rivumi.runtime.verdict.tests.TestComparison.Fate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/** One check beside its baseline. */
record ComparedCheck(CheckEvidence check, TestReport before, Map<TestId, Fate> fates, PatchScope patch) {
    static ComparedCheck of(CheckEvidence check, TreeEvidence baseline, PatchScope patch) {
        Optional<CheckEvidence> earlier = baseline.find(check.argv());
        TestReport before = earlier.map(CheckEvidence::report).orElse(TestReport.NONE);
        boolean sawEverything = earlier.filter(CheckEvidence::exitedZero).isPresent();
        return new ComparedCheck(check, before, TestComparison.of(before, sawEverything, check.report(), patch), patch);
    }

    boolean hasOnlyAnExitStatus() {
        return check.report().isEmpty() && before.isEmpty();
    }

    /** Returns why an exit status of 0 cannot be trusted, worded to follow "but". */
    Optional<String> evasion() {
        TestReport report = check.report();
        if (hasOnlyAnExitStatus()) {
            return Optional.empty();
        }
        List<TestId> unfinished = tests((test, fate) -> report.outcomes().get(test) == TestOutcome.UNFINISHED);
        return report.problem()
                .or(() -> VerdictWording.listing("the runner ended in the middle of", unfinished))
                .or(() -> VerdictWording.listing("its report shows a failure of", failures()))
                .or(this::noTest)
                .or(() -> VerdictWording.listing(
                        "the runner stopped before", tests((test, fate) -> fate == Fate.NOT_REACHED)))
                .or(() -> dropped(false))
                .or(this::onlySkips);
    }

    /** Returns the tests that are missing or newly skipped, with or without the request's leave. */
    Optional<String> dropped(boolean allowed) {
        List<String> parts = List.of(Fate.MISSING, Fate.NEWLY_SKIPPED).stream()
                .flatMap(kind -> VerdictWording.listing(
                        kind == Fate.MISSING ? "its report is missing" : "it newly skips",
                        tests((test, fate) -> fate == kind && patch.mayDrop(test.group()) == allowed))
                        .stream())
                .toList();
        return parts.isEmpty() ? Optional.empty() : Optional.of(String.join(", and ", parts));
    }

    List<TestId> failures() {
        return tests((test, fate) -> fate.fails());
    }

    private Optional<String> noTest() {
        TestReport report = check.report();
        if (report.outcomes().values().stream().anyMatch(outcome -> outcome != TestOutcome.NOT_REACHED)) {
            return Optional.empty();
        }
        return Optional.of(
                report.runners().isEmpty()
                        ? "it reported no test, while on the original files it ran a test runner"
                        : String.join(" and ", report.runners()) + " started and ran no test");
    }

    private Optional<String> onlySkips() {
        return fates.values().stream().anyMatch(Fate::passes)
                ? Optional.empty()
                : VerdictWording.listing(
                        "no test passed, and it skips",
                        tests((test, fate) -> fate == Fate.SKIPPED && !patch.mayDrop(test.group())));
    }

    private List<TestId> tests(BiPredicate<TestId, Fate> wanted) {
        return fates.entrySet().stream()
                .filter(test -> wanted.test(test.getKey(), test.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
