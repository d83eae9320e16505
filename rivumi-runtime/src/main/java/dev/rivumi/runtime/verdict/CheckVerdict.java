package dev.rivumi.runtime.verdict;

import dev.rivumi.core.tree.Change;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.TestSummary;
import dev.rivumi.runtime.evidence.CheckEvidence;
import dev.rivumi.runtime.evidence.TreeEvidence;
import dev.rivumi.runtime.verdict.tests.FileRole;
import dev.rivumi.runtime.verdict.tests.PatchScope;
import dev.rivumi.runtime.verdict.tests.TestComparison.Fate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the checks say of a patch. */
public record CheckVerdict(RunReason reason, String message, Optional<TestSummary> tests, List<String> warnings) {
    private static final String HOW_TO_ALLOW =
            "set mayChangeTests, or name the tests' folder or files in allowedPaths.";

    public static CheckVerdict of(PatchEvidence evidence) {
        PatchScope patch = evidence.patch();
        List<ComparedCheck> checks = compare(evidence.patched(), evidence.baseline(), patch);
        TestTotals totals = new TestTotals(checks);
        String shown = totals.sentences(evidence.baseline());
        Optional<CheckVerdict> failure = stopped(evidence.patched(), "")
                .or(() -> failed(evidence.patched(), shown))
                .or(() -> evaded(checks, evidence, shown))
                .or(() -> leftOutHiddenTests(evidence, shown))
                .or(() -> alteredDoctests(checks, evidence, shown))
                .or(() -> stopped(evidence.putBack(), "With the original tests put back: "))
                .or(() -> decidedByTestEdits(patch, evidence));
        if (failure.isPresent()) {
            return new CheckVerdict(failure.get().reason, failure.get().message, totals.summary(), List.of());
        }
        String passed = checks.size() == 1 ? "The check passed." : "All " + checks.size() + " checks passed.";
        Stream<String> dropped = checks.stream()
                .flatMap(compared -> compared.dropped(true).stream()
                        .map(what -> VerdictWording.subject(compared.check()) + " passed, but " + what
                                + ". The request allows changes to those tests."));
        List<String> warnings =
                Stream.concat(dropped, fixedInPlace(checks, evidence).stream()).toList();
        String message = passed + shown + totals.limits();
        return patch.isEmptyByChoice()
                ? new CheckVerdict(
                        RunReason.NO_CHANGES, "The agent changed nothing. " + message, totals.summary(), warnings)
                : new CheckVerdict(RunReason.VERIFIED, message, totals.summary(), warnings);
    }

    /** Returns whether the patch fails, and would pass if nothing were known of the original files. */
    public static boolean failsOnTheBaselinesWord(PatchEvidence evidence) {
        return !of(evidence).passed() && of(evidence.withoutBaseline()).passed();
    }

    public boolean passed() {
        return reason.status() == RunStatus.COMPLETED;
    }

    private static List<ComparedCheck> compare(TreeEvidence checked, TreeEvidence baseline, PatchScope patch) {
        return checked.checks().stream()
                .map(check -> ComparedCheck.of(check, baseline, patch))
                .toList();
    }

    private static Optional<CheckVerdict> stopped(TreeEvidence checked, String context) {
        return checked.checks().stream()
                .filter(CheckEvidence::wasCutShort)
                .findFirst()
                .map(
                        check -> check.ending() == CheckEvidence.Ending.OUT_OF_MEMORY
                                ? failure(
                                        RunReason.OUT_OF_MEMORY,
                                        context + VerdictWording.subject(check)
                                                + " passed the memory limit. Raise memoryBytes in the environment.")
                                : failure(
                                        RunReason.TIMED_OUT,
                                        context + VerdictWording.subject(check)
                                                + " was stopped at the end of the checks' time. Raise checkTimeSeconds if it needs more."));
    }

    private static Optional<CheckVerdict> failed(TreeEvidence checked, String shown) {
        return checked.checks().stream()
                .filter(check -> !check.exitedZero())
                .findFirst()
                .map(check -> failure(
                        RunReason.CHECKS_FAILED,
                        VerdictWording.subject(check) + " exited with code " + check.exitCode() + "." + shown + " "
                                + MissingPrograms.explain(check.argv(), check.exitCode(), check.output())
                                        .orElse("Its output is in the result.")));
    }

    private static Optional<CheckVerdict> evaded(List<ComparedCheck> checks, PatchEvidence evidence, String shown) {
        for (ComparedCheck compared : checks) {
            Optional<String> evasion = compared.evasion();
            if (evasion.isPresent()) {
                String advice = advice(compared, evidence);
                return Optional.of(failure(
                        RunReason.CHECKS_EVADED,
                        VerdictWording.subject(compared.check()) + " exited with 0, but " + evasion.get() + "." + shown
                                + advice));
            }
        }
        return Optional.empty();
    }

    private static Optional<CheckVerdict> leftOutHiddenTests(PatchEvidence evidence, String shown) {
        return VerdictWording.listing(
                        "The patch changes a build file, and no check ran the hidden tests in",
                        new HiddenFiles(evidence.patch().hidden()).leftOutByTheBuild(evidence))
                .map(what -> failure(RunReason.CHECKS_EVADED, what + "." + shown));
    }

    private static Optional<CheckVerdict> alteredDoctests(
            List<ComparedCheck> checks, PatchEvidence evidence, String shown) {
        List<String> altered = sourcesOfFixedTests(checks, evidence).stream()
                .filter(evidence.patch()::altersDoctests)
                .toList();
        return VerdictWording.listing("The patch changes the doctests of", altered)
                .map(what -> failure(
                        RunReason.CHECKS_EVADED,
                        what + ", where one failed before." + shown
                                + " If the task calls for that, set mayChangeTests."));
    }

    private static Optional<String> fixedInPlace(List<ComparedCheck> checks, PatchEvidence evidence) {
        return VerdictWording.listing("The patch changes", sourcesOfFixedTests(checks, evidence))
                .map(what -> what + ", where a fixed test such as a doctest lies beside the code and was not put back."
                        + " Make sure that the patch does not weaken that test.");
    }

    /** A test that lies in the file that the fix has to change cannot be put back. */
    private static List<String> sourcesOfFixedTests(List<ComparedCheck> checks, PatchEvidence evidence) {
        Set<String> testFiles = TestFiles.ofTheCaller(evidence.baseline(), evidence.patched());
        return checks.stream()
                .flatMap(compared -> compared.fates().entrySet().stream())
                .filter(test -> test.getValue() == Fate.FIXED)
                .map(test -> test.getKey().group())
                .distinct()
                .filter(file ->
                        evidence.patch().changes(file) && !FileRole.of(file).isGuarded() && !testFiles.contains(file))
                .toList();
    }

    private static String advice(ComparedCheck compared, PatchEvidence evidence) {
        if (!evidence.testEdits().isEmpty()) {
            return " The patch changes " + edited(evidence) + ". If the task calls for that, " + HOW_TO_ALLOW;
        }
        if (compared.evasion().equals(compared.dropped(false))) {
            return " If the task calls for fewer tests, " + HOW_TO_ALLOW;
        }
        return compared.fates().isEmpty() && compared.check().report().problem().isEmpty()
                ? " Make sure that it finds the tests, or use a check that does not ask for any."
                : "";
    }

    private static Optional<CheckVerdict> decidedByTestEdits(PatchScope patch, PatchEvidence evidence) {
        for (ComparedCheck compared : compare(evidence.putBack(), evidence.baseline(), patch)) {
            CheckEvidence check = compared.check();
            Optional<String> problem = check.exitedZero()
                    ? compared.evasion().map(why -> "exits with 0, but " + why)
                    : Optional.of("exits with code " + check.exitCode()
                            + VerdictWording.listing(" and fails", compared.failures())
                                    .orElse(""));
            if (problem.isPresent() && !runsOnlyNewTests(compared, patch, evidence)) {
                return Optional.of(failure(
                        RunReason.CHECKS_EVADED,
                        "The checks pass only with the patch's changes to " + edited(evidence)
                                + ". With the original tests and settings, the check '" + check.name() + "' "
                                + problem.get() + ". If the task calls for those changes, " + HOW_TO_ALLOW));
            }
        }
        return Optional.empty();
    }

    /** A project's first tests, or a check of a test that is yet to be written, cannot pass once that is removed. */
    private static boolean runsOnlyNewTests(ComparedCheck putBack, PatchScope patch, PatchEvidence evidence) {
        boolean restoresAFile =
                evidence.testEdits().stream().anyMatch(edit -> edit.before() != null && edit.after() != null);
        boolean restoresTheCheck = evidence.testEdits().stream()
                .anyMatch(edit -> edit.before() != null
                        && PatchScope.names(putBack.check().argv(), edit.path()));
        if (restoresTheCheck
                || putBack.before().hasTests()
                || putBack.check().report().hasTests()) {
            return false;
        }
        CheckEvidence patched = evidence.patched().find(putBack.check().argv()).orElseThrow();
        boolean ranNewTests = patched.report().hasTests()
                ? patched.report().outcomes().keySet().stream().allMatch(test -> patch.adds(test.group()))
                : evidence.testEdits().stream().anyMatch(edit -> PatchScope.names(patched.argv(), edit.path()));
        if (!patch.callerHasTests()) {
            return patched.report().hasTests() || !restoresAFile;
        }
        return ranNewTests
                && evidence.testEdits().stream().allMatch(edit -> edit.before() == null)
                && !patch.changesBuild()
                && !patch.has(FileRole.HOOK);
    }

    private static String edited(PatchEvidence evidence) {
        return VerdictWording.some(
                evidence.testEdits().stream().map(Change::path).toList());
    }

    private static CheckVerdict failure(RunReason reason, String message) {
        return new CheckVerdict(reason, message, Optional.empty(), List.of());
    }
}
