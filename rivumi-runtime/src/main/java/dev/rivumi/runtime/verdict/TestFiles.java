package dev.rivumi.runtime.verdict;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.runtime.evidence.CheckEvidence;
import dev.rivumi.runtime.evidence.TreeEvidence;
import dev.rivumi.runtime.evidence.report.TestId;
import dev.rivumi.runtime.evidence.report.TestReport;
import dev.rivumi.runtime.verdict.tests.FileRole;
import dev.rivumi.runtime.verdict.tests.PatchScope;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells from the checks' reports which files hold tests. */
final class TestFiles {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[./$: ]");

    private TestFiles() {}

    /** Returns the files that the baseline took tests from, and those that a check names and could not load there. */
    static Set<String> ofTheCaller(TreeEvidence baseline, TreeEvidence patched) {
        Set<String> files = new HashSet<>(baseline.testFiles());
        for (CheckEvidence check : patched.checks()) {
            baseline.find(check.argv()).stream()
                    .flatMap(before -> before.report().outcomes().keySet().stream())
                    .filter(TestId::isWholeGroup)
                    .map(TestId::group)
                    .filter(file -> PatchScope.names(check.argv(), file) && !mayBeASource(file, check))
                    .forEach(files::add);
        }
        return files;
    }

    /** Returns those of the paths that a test was reported from. A report may give only its module's or class's name. */
    static Set<String> reported(TreeEvidence checked, Set<String> paths) {
        Set<String> groups = new HashSet<>(checked.testFiles());
        checked.checks().forEach(check -> check.report().outcomes().keySet().forEach(test -> groups.add(test.group())));
        Set<String> names = groups.stream()
                .filter(group -> !paths.contains(group))
                .flatMap(BETWEEN_WORDS::splitAsStream)
                .collect(Collectors.toSet());
        return paths.stream()
                .filter(path -> groups.contains(path) || (names.contains(stem(path)) && FileRole.isNamedAsTests(path)))
                .collect(Collectors.toSet());
    }

    /** A runner loads sources for their doctests, which it reports without calling their file one of tests. */
    private static boolean mayBeASource(String file, CheckEvidence check) {
        TestReport report = check.report();
        return !report.testFiles().contains(file)
                && (check.name().contains("doctest")
                        || report.outcomes().keySet().stream()
                                .anyMatch(test -> test.group().equals(file) && !test.isWholeGroup()));
    }

    private static String stem(String path) {
        return Entry.nameOf(path).split("\\.", 2)[0];
    }
}
