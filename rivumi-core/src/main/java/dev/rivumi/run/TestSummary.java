package dev.rivumi.run;

import java.util.List;

/**
 * How the tests on the patched files compare with those on the original files.
 *
 * <p>A name is usually the test's file, {@code ::} and its own name. Names come from the sandbox: see {@link
 * UntrustedText}. A run lists at most 1,000 of each kind, and its message has the full counts.
 *
 * @param passed how many tests pass on the patched files, the fixed and added ones included
 * @param fixed the tests that failed on the original files and now pass
 * @param broken the tests that fail, and on the original files passed, were skipped or did not exist
 * @param stillFailing the other tests that fail
 * @param missing the tests of the original files that are gone or newly skipped
 * @param added the tests that the original files did not have
 */
public record TestSummary(
        int passed,
        List<String> fixed,
        List<String> broken,
        List<String> stillFailing,
        List<String> missing,
        List<String> added) {
    /** Copies the lists. */
    public TestSummary {
        fixed = List.copyOf(fixed);
        broken = List.copyOf(broken);
        stillFailing = List.copyOf(stillFailing);
        missing = List.copyOf(missing);
        added = List.copyOf(added);
    }

    /** Gives only the counts. */
    @Override
    public String toString() {
        return passed + " passed, " + fixed.size() + " fixed, " + broken.size() + " broken, " + stillFailing.size()
                + " still failing, " + missing.size() + " missing, " + added.size() + " added";
    }
}
