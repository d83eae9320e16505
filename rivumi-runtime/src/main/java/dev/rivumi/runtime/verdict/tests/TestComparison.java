package dev.rivumi.runtime.verdict.tests;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.runtime.evidence.report.TestId;
import dev.rivumi.runtime.evidence.report.TestOutcome;
import dev.rivumi.runtime.evidence.report.TestReport;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compares one check's tests on the original files with those on the patched files. */
public final class TestComparison {
    /** What became of a test, from the best news to the worst. */
    public enum Fate {
        SKIPPED_AS_BEFORE,
        ADDED_AND_SKIPPED,
        /** It is skipped, and the baseline did not reach it. */
        SKIPPED,
        /** It passes, and the baseline did not reach it. */
        PASSES,
        STILL_PASSES,
        ADDED,
        FIXED,
        NEWLY_SKIPPED,
        MISSING,
        /** The runner found it, and stopped before its turn. */
        NOT_REACHED,
        STILL_FAILS,
        ADDED_AND_FAILS,
        BROKEN;

        public boolean passes() {
            return this == PASSES || this == STILL_PASSES || this == ADDED || this == FIXED;
        }

        public boolean fails() {
            return compareTo(STILL_FAILS) >= 0;
        }

        public boolean isDropped() {
            return this == NEWLY_SKIPPED || this == MISSING;
        }
    }

    private final TestReport before;
    private final boolean sawEverything;
    private final TestReport after;
    private final PatchScope patch;
    private final Set<String> groupsReached = new HashSet<>();
    private final Map<TestId, Fate> fates = new LinkedHashMap<>();

    private TestComparison(TestReport before, boolean sawEverything, TestReport after, PatchScope patch) {
        this.before = before;
        this.sawEverything = sawEverything;
        this.after = after;
        this.patch = patch;
        before.outcomes().keySet().forEach(test -> groupsReached.add(test.group()));
    }

    /** Returns each test's fate. Only a baseline that passed is known to have seen everything. */
    public static Map<TestId, Fate> of(TestReport before, boolean sawEverything, TestReport after, PatchScope patch) {
        return new TestComparison(before, sawEverything, after, patch).compare();
    }

    private Map<TestId, Fate> compare() {
        ChangingNames names = new ChangingNames(patch);
        List<TestId> gone = onlyIn(before, after);
        Map<TestId, TestId> renamed = names.pair(gone, onlyIn(after, before));
        Map<TestId, TestOutcome> earlier = new HashMap<>(before.outcomes());
        renamed.forEach((old, now) -> earlier.put(now, before.outcomes().get(old)));
        after.outcomes().forEach((test, outcome) -> fates.put(test, fate(test, earlier.get(test), outcome)));
        for (TestId test : gone) {
            boolean passed = before.outcomes().get(test) == TestOutcome.PASSED;
            if (!renamed.containsKey(test) && !(passed && names.wentWithItsSource(test))) {
                fates.put(test, Fate.MISSING);
            }
        }
        compareWholeGroups();
        return Collections.unmodifiableMap(fates);
    }

    private static List<TestId> onlyIn(TestReport one, TestReport other) {
        return one.outcomes().keySet().stream()
                .filter(test -> !test.isWholeGroup() && !other.outcomes().containsKey(test))
                .toList();
    }

    private Fate fate(TestId test, @Nullable TestOutcome own, TestOutcome now) {
        // Of a file that hung, it is not known which test did.
        TestOutcome ofGroup = outcomeOfGroup(test.group())
                .map(outcome -> outcome == TestOutcome.UNFINISHED ? TestOutcome.NOT_REACHED : outcome)
                .orElse(null);
        TestOutcome then = own != null ? own : ofGroup;
        boolean added =
                then == null && (sawEverything || patch.adds(test.group()) || groupsReached.contains(test.group()));
        boolean failed = then != null && then.isFailure();
        boolean unknown = !added && (then == null || then == TestOutcome.NOT_REACHED);
        return switch (now) {
            case PASSED -> added ? Fate.ADDED : failed ? Fate.FIXED : unknown ? Fate.PASSES : Fate.STILL_PASSES;
            case SKIPPED -> {
                if (then == TestOutcome.SKIPPED) {
                    yield Fate.SKIPPED_AS_BEFORE;
                }
                boolean ran = own != null && !unknown;
                yield ran || isSkippedByPatchedCode(test)
                        ? Fate.NEWLY_SKIPPED
                        : added ? Fate.ADDED_AND_SKIPPED : Fate.SKIPPED;
            }
            case NOT_REACHED -> Fate.NOT_REACHED;
            default -> added ? Fate.ADDED_AND_FAILS : failed || unknown ? Fate.STILL_FAILS : Fate.BROKEN;
        };
    }

    /** This needs no baseline, which may have hung before it came to the test. */
    private boolean isSkippedByPatchedCode(TestId test) {
        String origin = after.skippedFrom().getOrDefault(test, "");
        return patch.changes(origin) && !origin.equals(test.group()) && FileRole.of(origin) == FileRole.OTHER;
    }

    /** Returns what the baseline said of the file as a whole, or of a package above it. */
    private Optional<TestOutcome> outcomeOfGroup(String group) {
        for (String path = group; !path.isEmpty(); path = Entry.parentOf(path)) {
            TestOutcome outcome = before.outcomes().get(new TestId(path, ""));
            if (outcome != null) {
                return Optional.of(outcome);
            }
        }
        return Optional.empty();
    }

    /** A file that failed to load names no test. Now it must give one that is not skipped, or turn out to have none. */
    private void compareWholeGroups() {
        Set<String> reported = new HashSet<>(after.emptyFiles());
        Set<String> run = new HashSet<>(after.emptyFiles());
        after.outcomes().forEach((test, outcome) -> {
            for (String path = test.group(); !path.isEmpty(); path = Entry.parentOf(path)) {
                reported.add(path);
                if (outcome != TestOutcome.SKIPPED) {
                    run.add(path);
                }
            }
        });
        before.outcomes().forEach((test, outcome) -> {
            if (test.isWholeGroup() && !reported.contains(test.group())) {
                fates.put(test, Fate.MISSING);
            } else if (test.isWholeGroup() && outcome != TestOutcome.SKIPPED && !run.contains(test.group())) {
                fates.put(test, Fate.NEWLY_SKIPPED);
            }
        });
    }
}
