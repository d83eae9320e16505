package dev.rivumi.runtime.evidence.report;

/** How a test ended, from best to worst. */
public enum TestOutcome {
    PASSED,
    /** Skipped, a todo, or expected to fail. */
    SKIPPED,
    /** The runner found it, and stopped before its turn. */
    NOT_REACHED,
    /** It began, and its process ended or was stopped. */
    UNFINISHED,
    FAILED,
    /** It failed other than by an assertion. Only JUnit XML tells the two apart. */
    ERROR;

    public boolean isFailure() {
        return compareTo(UNFINISHED) >= 0;
    }

    TestOutcome orWorse(TestOutcome other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
