package dev.rivumi.runtime.evidence.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * Reads the file to which the probes of all a check's runners append. A line holds an event, a group, a name and a
 * detail, with tabs between them. A test's latest run counts, so one that passes on a retry has passed.
 */
public final class TestEventLog {
    private static final Set<String> RUNNERS =
            Set.of("pytest", "unittest", "node:test", "Jest", "Vitest", "Maven", "Gradle");

    private final TestReport.Builder report;
    private final Set<TestId> running = new HashSet<>();

    private TestEventLog(TestReport.Builder report) {
        this.report = report;
    }

    /** Adds the log's events to a report. */
    public static void read(InputStream log, TestReport.Builder report) throws IOException {
        TestEventLog events = new TestEventLog(report);
        RenewableLimitStream allowance = new RenewableLimitStream(log);
        BufferedReader lines = new BufferedReader(new InputStreamReader(allowance, UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            events.add(Arrays.copyOf((line + "\t\t\t").split("\t", 5), 4));
            allowance.renew();
        }
        for (TestId test : events.running) {
            report.set(test, TestOutcome.UNFINISHED);
        }
    }

    private void add(String[] fields) throws UnreadableReportException {
        TestId test = TestId.bounded(fields[1], fields[2]);
        switch (fields[0]) {
            case "start" -> report.started(RUNNERS.contains(fields[1]) ? fields[1] : "A runner");
            case "defines" -> report.testFile(test.group());
            case "empty" -> report.emptyFile(test.group());
            case "planned" -> plan(test);
            case "running" -> {
                plan(test);
                running.add(test);
            }
            case "loaded" -> {
                running.remove(test);
                report.forget(test);
            }
            case "passed" -> settle(test, TestOutcome.PASSED);
            case "failed" -> settle(test, TestOutcome.FAILED);
            case "skipped" -> skip(test, TestId.bounded(fields[3], "").group());
            default -> {
                // A sign of life, or a line that a killed process left unfinished.
            }
        }
    }

    private void plan(TestId test) throws UnreadableReportException {
        report.set(test, report.outcome(test).orElse(TestOutcome.NOT_REACHED));
    }

    private void settle(TestId test, TestOutcome outcome) throws UnreadableReportException {
        running.remove(test);
        report.set(test, outcome);
    }

    /** A skip never replaces the outcome of a run that took place. */
    private void skip(TestId test, String origin) throws UnreadableReportException {
        settle(
                test,
                report.outcome(test)
                        .filter(known -> known != TestOutcome.NOT_REACHED)
                        .orElse(TestOutcome.SKIPPED));
        if (!origin.isEmpty()) {
            report.skippedFrom(test, origin);
        }
    }
}
