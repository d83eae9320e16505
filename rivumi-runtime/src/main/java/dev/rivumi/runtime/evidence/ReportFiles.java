package dev.rivumi.runtime.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.PathPatterns;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.runtime.evidence.report.TestReport;
import dev.rivumi.runtime.evidence.report.UnreadableReportException;
import dev.rivumi.runtime.evidence.report.XmlReports;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** The JUnit XML files in a sandbox's workspace: those of Maven and Gradle, and those that the operator declared. */
final class ReportFiles {
    static final long MAX_BYTES = 1L << 30;

    private static final int MAX_ENTRIES = 1_000_000;
    private static final Pattern BUILD_REPORT =
            Pattern.compile("(^|/)(target|build|^[^/]+-reports|^test-results)/(.*/)?TEST-[^/]*\\.xml$");

    /** Where reports are the data of tests, or belong to a build that a test ran. */
    private static final Pattern NO_BUILD_REPORTS = Pattern.compile(
            "(^|/)(\\.git|\\.gradle|node_modules|src/(main|test|it)"
                    + "|(target|build)/(classes|test-classes|resources|tmp|it)|target/(.*/)?(target|build)|build/(.*/)?build)/");

    private final Sandbox sandbox;
    private final KnownProjectFiles project;
    private final PathPatterns declared;
    private final boolean hasBuild;

    ReportFiles(Sandbox sandbox, KnownProjectFiles project) {
        this.sandbox = sandbox;
        this.project = project;
        declared = new PathPatterns(project.declaredReports());
        hasBuild = project.usesMaven() || project.usesGradle();
    }

    /** Deletes every report, whoever left it: the caller, the set-up, the patch or an earlier check. */
    void deleteAll(TestReport.Builder report) {
        List<String> old = find().stream().map(file -> "./" + file.path()).toList();
        Command remove = Command.of("xargs", "-0", "rm", "-f")
                .withStdin(String.join("\0", old).getBytes(UTF_8))
                .withTimeout(Duration.ofMinutes(2));
        if (!old.isEmpty() && !sandbox.run(remove).succeeded()) {
            report.problem("the old report " + Texts.quote(old.get(0)) + " could not be deleted");
        }
    }

    void readInto(TestReport.Builder report) {
        List<FileInfo> found = find();
        if (found.isEmpty()) {
            return;
        }
        if (found.stream().mapToDouble(FileInfo::size).sum() > MAX_BYTES) {
            report.problem("its reports are larger than 1 GiB together");
            return;
        }
        XmlReports reports = new XmlReports(project.files(), report);
        sandbox.stream(found.stream().map(FileInfo::path).toList(), MAX_BYTES, (path, content) -> {
            try {
                reports.add(path, content);
            } catch (UnreadableReportException e) {
                report.problem("the report " + Texts.quote(path) + " " + e.getMessage());
            }
        });
    }

    /** Returns a number that changes when a report appears or grows. */
    long progress() {
        return find().stream().mapToLong(file -> 1 + file.size()).sum();
    }

    /** @throws SandboxException {@code LIMIT_EXCEEDED} if there is too much to look through */
    private List<FileInfo> find() {
        if (!hasBuild && project.declaredReports().isEmpty()) {
            return List.of();
        }
        return sandbox
                .walk(
                        Sandbox.WORKSPACE,
                        folder -> declared.mayAllowBelow(folder) || mayBeBuilt(folder + "/"),
                        MAX_ENTRIES)
                .stream()
                .filter(entry -> entry.type() == FileInfo.Type.FILE && Texts.isWellFormed(entry.path()))
                .filter(file -> declared.allows(file.path()) || isBuildReport(file.path()))
                .toList();
    }

    private boolean isBuildReport(String path) {
        return path.contains("TEST-") && BUILD_REPORT.matcher(path).find() && mayBeBuilt(path);
    }

    private boolean mayBeBuilt(String path) {
        return hasBuild && !NO_BUILD_REPORTS.matcher(path).find();
    }
}
