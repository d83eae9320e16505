package dev.rivumi.runtime.evidence;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.runtime.evidence.report.TestEventLog;
import dev.rivumi.runtime.evidence.report.TestReport;
import dev.rivumi.runtime.evidence.report.UnreadableReportException;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Runs checks in one sandbox, one after another, and returns what their test runners reported. */
public final class CheckRunner {
    private static final int MAX_OUTPUT_BYTES = 64 << 10;

    /** Programs that start no other, and so no runner. */
    private static final Set<String> SELF_CONTAINED =
            Set.of("true", "false", "test", "[", "echo", "cat", "ls", "grep", "cmp", "diff", "sleep");

    /** What a check can cause by spoiling its own reports. */
    private static final Set<Kind> SPOILED = Set.of(Kind.NOT_FOUND, Kind.BAD_PATH, Kind.LIMIT_EXCEEDED);

    /** Finding the report files takes a walk through the workspace. */
    private static final Duration LOOK_FOR_REPORTS_EVERY = Duration.ofSeconds(5);

    private final Sandbox sandbox;
    private final KnownProjectFiles project;
    private final AtomicLong printed = new AtomicLong();
    private volatile @Nullable Map<String, String> variables;
    private volatile Deadline nextLookForReports = AwakeClock.deadlineAfter(LOOK_FOR_REPORTS_EVERY);
    private volatile long inReportFiles;

    public CheckRunner(Sandbox sandbox, KnownProjectFiles project) {
        this.sandbox = sandbox;
        this.project = project;
    }

    /** Returns whether a check could report tests. One that cannot needs neither probes nor a baseline. */
    public static boolean mayRunTests(List<String> argv) {
        return !SELF_CONTAINED.contains(argv.get(0));
    }

    /** Returns whether the times of files could matter to a check. */
    public static boolean mayCompareTimes(List<String> argv) {
        return mayRunTests(argv) || Set.of("test", "[", "ls").contains(argv.get(0));
    }

    public static Command command(List<String> argv, Duration time) {
        return Command.of(argv).withTimeout(time).withMaxOutputBytes(MAX_OUTPUT_BYTES);
    }

    public CheckEvidence run(List<String> argv, Duration time) {
        Command command = command(argv, time);
        if (!mayRunTests(argv)) {
            long start = AwakeClock.nanoTime();
            return CheckEvidence.of(argv, sandbox.run(command), AwakeClock.since(start), TestReport.NONE);
        }
        TestReport.Builder report = new TestReport.Builder();
        ReportFiles files = new ReportFiles(sandbox, project);
        for (Map.Entry<String, String> variable : probes().entrySet()) {
            command = command.withVariable(variable.getKey(), variable.getValue());
        }
        sandbox.write(List.of(SandboxFile.of(TestProbes.EVENTS, "")));
        unlessSpoiled(report, () -> files.deleteAll(report));
        long start = AwakeClock.nanoTime();
        CommandResult ran = sandbox.run(command.withListener((stderr, bytes) -> printed.addAndGet(bytes.length)));
        Duration duration = AwakeClock.since(start);
        unlessSpoiled(report, () -> readEvents(report));
        unlessSpoiled(report, () -> files.readInto(report));
        return CheckEvidence.of(argv, ran, duration, report.build());
    }

    /** Returns a number that changes whenever a check prints or a runner reports. Any thread may ask. */
    public long progress() {
        long reported = 0;
        try {
            if (variables != null) {
                reported = sandbox.walk(TestProbes.FOLDER, folder -> false, 100).stream()
                        .mapToLong(FileInfo::size)
                        .sum();
            }
            if (nextLookForReports.passed()) {
                nextLookForReports = AwakeClock.deadlineAfter(LOOK_FOR_REPORTS_EVERY);
                inReportFiles = new ReportFiles(sandbox, project).progress();
            }
        } catch (SandboxException e) {
            // The thread that runs the check meets the same fault, and reports it.
        }
        return printed.get() + reported + inReportFiles;
    }

    /** Ends the running check, whose evidence so far is then returned as usual. */
    public void kill() {
        sandbox.killAll();
    }

    private Map<String, String> probes() {
        Map<String, String> installed = variables;
        if (installed == null) {
            installed = TestProbes.install(sandbox, project);
            variables = installed;
        }
        return installed;
    }

    private void readEvents(TestReport.Builder report) {
        sandbox.stream(List.of(TestProbes.EVENTS), ReportFiles.MAX_BYTES, (path, content) -> {
            try {
                TestEventLog.read(content, report);
            } catch (UnreadableReportException e) {
                report.problem("the runner's report " + e.getMessage());
            }
        });
    }

    private static void unlessSpoiled(TestReport.Builder report, Runnable step) {
        try {
            step.run();
        } catch (SandboxException e) {
            if (!SPOILED.contains(e.kind())) {
                throw e;
            }
            report.problem("a report was deleted, replaced or too large");
        }
    }
}
