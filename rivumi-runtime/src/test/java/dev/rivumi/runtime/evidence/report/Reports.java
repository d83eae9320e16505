package dev.rivumi.runtime.evidence.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reports for tests. */
public final class Reports {
    private Reports() {}

    /** Reads events that are written with ";" for a line's end and "|" for a tab. */
    public static TestReport of(String events) {
        TestReport.Builder report = new TestReport.Builder();
        String log = events.replaceAll("; *", "\n").replace('|', '\t');
        try {
            TestEventLog.read(new ByteArrayInputStream(log.getBytes(UTF_8)), report);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return report.build();
    }
}
