package dev.rivumi.runtime.verdict.tests;

import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.runtime.evidence.report.TestId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Recognises tests whose names hold a time, an address or a random value, or follow the source files. A name that has
 * gone is paired with one new name, so a test that is simply dropped stays missing.
 */
final class ChangingNames {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
    private static final Pattern VARYING = Pattern.compile(".*\\d.*|[a-fA-F]{4,}");
    private static final Pattern PARAMETERS = Pattern.compile("(?s)[\\[(].*");
    private static final Pattern NUMBERED = Pattern.compile("\\[\\d+]$");

    private final PatchScope patch;
    private final Set<String> wordsOfMovedFiles = new HashSet<>();
    private final List<String> deletedNames = new ArrayList<>();
    private final Map<TestId, Integer> fewerRuns = new HashMap<>();

    ChangingNames(PatchScope patch) {
        this.patch = patch;
        for (Change change : patch.sourcesAddedOrDeleted()) {
            String stem = Entry.nameOf(change.path()).replaceFirst("(?<=.)\\.[^.]*$", "");
            wordsOfMovedFiles.addAll(words(stem));
            if (change.after() == null) {
                deletedNames.add(spaced(stem));
            }
        }
    }

    /** Returns the new name of each test that has one. */
    Map<TestId, TestId> pair(List<TestId> gone, List<TestId> appeared) {
        Map<TestId, TestId> renamed = new HashMap<>();
        pairBy(this::shape, gone, appeared, renamed);
        // With its file and the build as they were, only the code under test can have renamed a test.
        pairBy(ChangingNames::family, gone.stream().filter(this::isAsGiven).toList(), appeared, renamed);
        return renamed;
    }

    /** Returns whether a test was made for a source file that the patch deletes. */
    boolean wentWithItsSource(TestId test) {
        String about = spaced(
                patch.changes(test.group()) && !FileRole.of(test.group()).isGuarded() ? test.toString() : test.name());
        if (isAsGiven(test) && deletedNames.stream().anyMatch(about::contains)) {
            return true;
        }
        // Surefire numbers the runs of a test, and does not show their arguments.
        return isAsGiven(test)
                && NUMBERED.matcher(test.name()).find()
                && fewerRuns.merge(family(test), 1, Integer::sum) <= deletedNames.size();
    }

    private boolean isAsGiven(TestId test) {
        return !patch.changesBuild()
                && !(patch.changes(test.group()) && FileRole.of(test.group()).isGuarded());
    }

    private static void pairBy(
            Function<TestId, TestId> key, List<TestId> gone, List<TestId> appeared, Map<TestId, TestId> renamed) {
        Set<TestId> taken = new HashSet<>(renamed.values());
        Map<TestId, Deque<TestId>> free = new HashMap<>();
        appeared.stream()
                .filter(test -> !taken.contains(test))
                .forEach(test -> free.computeIfAbsent(key.apply(test), none -> new ArrayDeque<>())
                        .add(test));
        for (TestId test : gone) {
            Deque<TestId> candidates = free.get(key.apply(test));
            if (candidates != null && !candidates.isEmpty() && !renamed.containsKey(test)) {
                renamed.put(test, candidates.remove());
            }
        }
    }

    private TestId shape(TestId test) {
        boolean staysPut = patch.isGiven(test.group()) != patch.adds(test.group())
                && (!patch.changes(test.group()) || FileRole.of(test.group()).isGuarded());
        return new TestId(
                staysPut ? test.group() : masked(test.group()),
                masked(PARAMETERS.matcher(test.name()).replaceFirst("")));
    }

    private String masked(String text) {
        return words(text).stream()
                .filter(word -> !VARYING.matcher(word).matches() && !wordsOfMovedFiles.contains(word))
                .toList()
                .toString();
    }

    /** Returns what the runs of one parameterised test share. All other tests of a file are one family. */
    private static TestId family(TestId test) {
        return new TestId(test.group(), test.name().substring(0, test.name().indexOf('[') + 1));
    }

    private static String spaced(String text) {
        return " " + String.join(" ", words(text)) + " ";
    }

    private static List<String> words(String text) {
        return WORD.matcher(text).results().map(MatchResult::group).toList();
    }
}
