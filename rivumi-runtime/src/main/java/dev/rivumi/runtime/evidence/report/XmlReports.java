package dev.rivumi.runtime.evidence.report;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Adds JUnit XML files to a report, and names each test by its source file where that can be found. */
public final class XmlReports {
    private static final Pattern SOURCE = Pattern.compile("\\.(java|kt|groovy|scala)$");
    private static final Pattern BUILD_OUTPUT = Pattern.compile("(?<=^|/)(target|build)/.*|[^/]*$");

    /** What JUnit and Gradle call a failure of the class and not of one test. */
    private static final Set<String> WHOLE_CLASS = Set.of("initializationError", "executionError", "classMethod");

    private final TestReport.Builder report;
    private final Map<String, List<String>> sourcesByClass = new HashMap<>();

    /** Takes the paths of the project's files. */
    public XmlReports(Collection<String> paths, TestReport.Builder report) {
        this.report = report;
        for (String path : paths) {
            if (SOURCE.matcher(path).find()) {
                String name = path.substring(path.lastIndexOf('/') + 1, path.lastIndexOf('.'));
                sourcesByClass.computeIfAbsent(name, key -> new ArrayList<>()).add(path);
            }
        }
    }

    /** Of cases with one name the worst counts, except under Gradle, which repeats a case when it retries it. */
    public void add(String path, InputStream content) throws UnreadableReportException {
        String module = BUILD_OUTPUT.matcher(path).replaceFirst("");
        boolean retries = path.startsWith(module + "build/test-results/");
        // Other reports may come from doctests or linters, whose files are the project's own code.
        boolean ofABuild = ("/" + path).contains("/TEST-");
        JUnitXml.read(content, found -> {
            TestId test = identify(module, found);
            if (ofABuild && isClass(module, found) && !("/" + test.group()).contains("/src/main/")) {
                report.testFile(test.group());
            }
            TestOutcome earlier = report.outcome(test).orElse(TestOutcome.PASSED);
            boolean passedOnRetry = retries && earlier.isFailure() && found.outcome() == TestOutcome.PASSED;
            report.set(test, passedOnRetry ? TestOutcome.PASSED : earlier.orWorse(found.outcome()));
        });
    }

    private TestId identify(String module, JUnitXml.Case found) {
        String className = found.className();
        String name = WHOLE_CLASS.contains(found.name()) || (found.name().equals(className) && isClass(module, found))
                ? ""
                : found.name();
        Optional<String> source = sourceOf(module, className);
        if (source.isPresent()) {
            int nested = className.indexOf('$');
            String prefix = nested < 0 || name.isEmpty() ? "" : className.substring(nested + 1) + ".";
            return TestId.bounded(source.get(), prefix + name);
        }
        List<String> titles = new ArrayList<>(found.suites());
        titles.remove(className);
        String group =
                found.file().isEmpty() ? module + className : found.file().replaceFirst("^/workspace/", "");
        if (!found.file().isEmpty() && !className.isEmpty()) {
            titles.add(className);
        }
        titles.add(name);
        return TestId.bounded(group, name.isEmpty() ? "" : String.join(" > ", titles));
    }

    private boolean isClass(String module, JUnitXml.Case found) {
        return sourceOf(module, found.className()).isPresent();
    }

    private Optional<String> sourceOf(String module, String className) {
        String outer = className.split("\\$", 2)[0];
        List<String> candidates = sourcesByClass.getOrDefault(outer.substring(outer.lastIndexOf('.') + 1), List.of());
        String ending = "/" + outer.replace('.', '/') + ".";
        return candidates.stream()
                .filter(path -> path.startsWith(module) && ("/" + path).contains(ending))
                .min((one, other) -> one.length() - other.length());
    }
}
