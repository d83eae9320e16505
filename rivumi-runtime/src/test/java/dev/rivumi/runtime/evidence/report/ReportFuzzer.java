package dev.rivumi.runtime.evidence.report;

import dev.rivumi.runtime.python.CellInvariants;
import dev.rivumi.runtime.trees.ListingInvariants;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Fuzzes what programs in a sandbox write: a test report or, by the first byte, Python's reply (P) or a listing (L). */
public final class ReportFuzzer {
    private ReportFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        byte[] rest = Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
        switch (input.length == 0 ? 0 : input[0]) {
            case 'P' -> CellInvariants.check(rest);
            case 'L' -> ListingInvariants.check(rest);
            default -> report(input);
        }
    }

    /** Any bytes work as a log of events, and as JUnit XML they are either read or refused. */
    private static void report(byte[] file) throws IOException {
        TestReport.Builder report = new TestReport.Builder();
        TestEventLog.read(new ByteArrayInputStream(file), report);
        try {
            new XmlReports(List.of("src/test/java/a/B.java"), report)
                    .add("build/test-results/test/TEST-a.xml", new ByteArrayInputStream(file));
        } catch (UnreadableReportException expected) {
            // Most inputs are not a report.
        }
    }
}
