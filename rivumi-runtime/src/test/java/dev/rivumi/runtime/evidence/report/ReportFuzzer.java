package dev.rivumi.runtime.evidence.report;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;

/** Any bytes work as a log of events, and as JUnit XML they are either read or refused. */
public final class ReportFuzzer {
    private ReportFuzzer() {}

    public static void fuzzerTestOneInput(byte[] file) throws IOException {
        TestReport.Builder report = new TestReport.Builder();
        EventLog.read(new ByteArrayInputStream(file), report);
        try {
            new XmlReports(List.of("src/test/java/a/B.java"), report)
                    .add("build/test-results/test/TEST-a.xml", new ByteArrayInputStream(file));
        } catch (UnreadableReportException expected) {
            // Most inputs are not a report.
        }
    }
}
