package dev.rivumi.runtime.evidence.report;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * All that the runners of one check reported.
 *
 * @param runners those that started, whether or not they reported anything
 * @param skippedFrom for a skipped test, the project's file that raised the skip, where that is known
 * @param testFiles the files that a runner took tests from, whatever they are called
 * @param emptyFiles those that it loaded, and found no test in
 * @param problem why a part could not be read
 */
public record TestReport(
        Set<String> runners,
        Map<TestId, TestOutcome> outcomes,
        Map<TestId, String> skippedFrom,
        Set<String> testFiles,
        Set<String> emptyFiles,
        Optional<String> problem) {
    public static final TestReport NONE = new Builder().build();

    /** Returns whether no runner started and nothing was reported. */
    public boolean isEmpty() {
        return runners.isEmpty() && outcomes.isEmpty() && problem.isEmpty();
    }

    /** Returns whether it names a test, and not only files that failed to load. */
    public boolean hasTests() {
        return outcomes.entrySet().stream()
                .anyMatch(test -> !test.getKey().isWholeGroup() || test.getValue() == TestOutcome.PASSED);
    }

    /** Gathers a report in bounded memory. Not thread-safe. */
    public static final class Builder {
        private static final int MAX_TESTS = 500_000;
        private static final int MAX_CHARACTERS = 48 << 20;

        private final Set<String> runners = new LinkedHashSet<>();
        private final Map<TestId, TestOutcome> outcomes = new LinkedHashMap<>();
        private final Map<TestId, String> skippedFrom = new HashMap<>();
        private final Set<String> testFiles = new LinkedHashSet<>();
        private final Set<String> emptyFiles = new LinkedHashSet<>();
        private final Map<String, String> paths = new HashMap<>();
        private Optional<String> problem = Optional.empty();
        private long characters;

        void started(String runner) {
            runners.add(runner);
        }

        Optional<TestOutcome> outcome(TestId test) {
            return Optional.ofNullable(outcomes.get(test));
        }

        void set(TestId test, TestOutcome outcome) throws UnreadableReportException {
            if (outcomes.put(new TestId(shared(test.group()), test.name()), outcome) == null) {
                count(test.name());
            }
        }

        void forget(TestId test) {
            outcomes.remove(test);
        }

        void skippedFrom(TestId test, String file) throws UnreadableReportException {
            skippedFrom.put(new TestId(shared(test.group()), test.name()), shared(file));
            count(test.name());
        }

        void testFile(String file) throws UnreadableReportException {
            testFiles.add(shared(file));
        }

        void emptyFile(String file) throws UnreadableReportException {
            emptyFiles.add(shared(file));
        }

        /** Notes that a part could not be read. The first cause counts. */
        public void problem(String cause) {
            problem = problem.or(() -> Optional.of(cause));
        }

        public TestReport build() {
            return new TestReport(
                    Collections.unmodifiableSet(runners),
                    Collections.unmodifiableMap(outcomes),
                    Collections.unmodifiableMap(skippedFrom),
                    Collections.unmodifiableSet(testFiles),
                    Collections.unmodifiableSet(emptyFiles),
                    problem);
        }

        private String shared(String path) throws UnreadableReportException {
            String known = paths.putIfAbsent(path, path);
            if (known != null) {
                return known;
            }
            count(path);
            return path;
        }

        private void count(String text) throws UnreadableReportException {
            characters += text.length();
            if (characters > MAX_CHARACTERS || Math.max(outcomes.size(), paths.size()) > MAX_TESTS) {
                throw new UnreadableReportException("has more than 500,000 tests, or 48 MiB of names");
            }
        }
    }
}
