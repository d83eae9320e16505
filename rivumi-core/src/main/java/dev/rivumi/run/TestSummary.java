package dev.rivumi.run;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How the tests on the patched files compare with those on the original files. Immutable.
 *
 * <p>A name is usually the test's file, {@code ::} and its own name. Names come from the sandbox: see {@link
 * UntrustedText}. A run lists at most 1,000 of each kind, and its message has the full counts.
 */
public final class TestSummary {
    private final int passed;
    private final List<String> fixed;
    private final List<String> broken;
    private final List<String> stillFailing;
    private final List<String> missing;
    private final List<String> added;

    private TestSummary(
            int passed,
            List<String> fixed,
            List<String> broken,
            List<String> stillFailing,
            List<String> missing,
            List<String> added) {
        this.passed = passed;
        this.fixed = List.copyOf(fixed);
        this.broken = List.copyOf(broken);
        this.stillFailing = List.copyOf(stillFailing);
        this.missing = List.copyOf(missing);
        this.added = List.copyOf(added);
    }

    /** Returns a summary, for implementations of {@link Runs} and for tests. */
    public static TestSummary of(
            int passed,
            List<String> fixed,
            List<String> broken,
            List<String> stillFailing,
            List<String> missing,
            List<String> added) {
        return new TestSummary(passed, fixed, broken, stillFailing, missing, added);
    }

    /** Returns how many tests pass on the patched files, the fixed and added ones included. */
    public int passed() {
        return passed;
    }

    /** Returns the tests that failed on the original files and now pass. */
    public List<String> fixed() {
        return fixed;
    }

    /** Returns the tests that fail, and on the original files passed, were skipped or did not exist. */
    public List<String> broken() {
        return broken;
    }

    /** Returns the other tests that fail. */
    public List<String> stillFailing() {
        return stillFailing;
    }

    /** Returns the tests of the original files that are gone or newly skipped. */
    public List<String> missing() {
        return missing;
    }

    /** Returns the tests that the original files did not have. */
    public List<String> added() {
        return added;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TestSummary that && passed == that.passed && lists().equals(that.lists());
    }

    @Override
    public int hashCode() {
        return Objects.hash(passed, lists());
    }

    /** Gives only the counts. */
    @Override
    public String toString() {
        return passed + " passed, " + fixed.size() + " fixed, " + broken.size() + " broken, " + stillFailing.size()
                + " still failing, " + missing.size() + " missing, " + added.size() + " added";
    }

    private List<List<String>> lists() {
        return List.of(fixed, broken, stillFailing, missing, added);
    }
}
