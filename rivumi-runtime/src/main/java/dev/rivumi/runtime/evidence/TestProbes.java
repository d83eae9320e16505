package dev.rivumi.runtime.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.runtime.tools.BundledScripts;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Puts the scripts of this package's resources where each runner's process loads them unasked, so they work behind any
 * wrapper. Scripts often replace PYTHONPATH and NODE_OPTIONS, so Python and Node have a second way in.
 */
final class TestProbes {
    static final String FOLDER = "/tmp/.rivumi";
    static final String EVENTS = FOLDER + "/events";

    private static final String PYTHON = FOLDER + "/python";
    private static final String NODE = FOLDER + "/node";
    private static final String MAVENRC = Sandbox.HOME + "/.mavenrc";
    private static final Pattern SITE_PACKAGES = Pattern.compile("(.*/)lib/python3[^/]*/site-packages/");
    private static final String PTH =
            "import sys; sys.path.append('" + PYTHON + "'); import rivumi_probe; sys.path.pop()\n";

    private final Sandbox sandbox;
    private final KnownProjectFiles project;
    private final Map<String, String> given;

    private TestProbes(Sandbox sandbox, KnownProjectFiles project) {
        this.sandbox = sandbox;
        this.project = project;
        given = variablesOf(sandbox);
    }

    /** Writes the probes, and returns the variables that a check needs for them. */
    static Map<String, String> install(Sandbox sandbox, KnownProjectFiles project) {
        return new TestProbes(sandbox, project).install();
    }

    private Map<String, String> install() {
        Map<String, String> variables = new HashMap<>();
        variables.put("RIVUMI_TEST_EVENTS", EVENTS);
        variables.put("PYTHONPATH", before("PYTHONPATH", PYTHON, ":"));
        variables.put("NODE_OPTIONS", before("NODE_OPTIONS", "--require=" + NODE + "/probe.cjs", " "));
        List<SandboxFile> files = new ArrayList<>();
        Stream.of("sitecustomize.py", "rivumi_probe.py", "rivumi_pytest.py", "rivumi_unittest.py")
                .forEach(name -> files.add(SandboxFile.of(PYTHON + "/" + name, script(name))));
        Stream.of("probe.cjs", "node-test.cjs", "jest.cjs", "vitest.cjs")
                .forEach(name -> files.add(SandboxFile.of(NODE + "/" + name, script(name))));
        if (project.usesNode() && given.containsKey("PATH")) {
            files.add(SandboxFile.of(NODE + "/bin/node", script("node.sh")).withMode(0755));
            variables.put("PATH", before("PATH", NODE + "/bin", ":"));
        }
        sandbox.write(files);
        if (project.usesPython()) {
            writeUnlessMounted(sitePackages().map(folder -> SandboxFile.of(folder + "rivumi.pth", PTH)));
        }
        if (project.usesMaven()) {
            writeUnlessMounted(Stream.of(SandboxFile.of(MAVENRC, script("mavenrc.sh") + ownMavenrc())));
        }
        if (project.usesGradle()) {
            // Java takes the home folder from /etc/passwd, which an image decides.
            String home = given.getOrDefault("GRADLE_USER_HOME", Sandbox.HOME + "/.gradle");
            variables.put("GRADLE_USER_HOME", home);
            writeUnlessMounted(Stream.of(SandboxFile.of(home + "/init.d/rivumi-probe.gradle", script("probe.gradle"))));
        }
        return variables;
    }

    /** Returns the user's folder for each version of Python 3, and that of each virtual environment. */
    private Stream<String> sitePackages() {
        Stream<String> ofUser = IntStream.rangeClosed(6, 16)
                .mapToObj(minor -> Sandbox.HOME + "/.local/lib/python3." + minor + "/site-packages/");
        Stream<String> virtual = project.installed().stream()
                .filter(path -> path.contains("/site-packages"))
                .map(path -> SITE_PACKAGES.matcher(path + "/"))
                .filter(Matcher::lookingAt)
                .map(Matcher::group);
        return Stream.concat(ofUser, virtual).distinct();
    }

    private void writeUnlessMounted(Stream<SandboxFile> files) {
        try {
            sandbox.write(files.toList());
        } catch (SandboxException e) {
            if (e.kind() != SandboxException.Kind.BAD_PATH) {
                throw e;
            }
        }
    }

    private String ownMavenrc() {
        try {
            return new String(sandbox.read(MAVENRC, 1 << 20), UTF_8);
        } catch (SandboxException e) {
            if (e.kind() != SandboxException.Kind.NOT_FOUND && e.kind() != SandboxException.Kind.BAD_PATH) {
                throw e;
            }
            return "";
        }
    }

    private String before(String variable, String ours, String separator) {
        String theirs = given.getOrDefault(variable, "");
        return theirs.isEmpty() ? ours : ours + separator + theirs;
    }

    /** Only the sandbox knows what its image sets. */
    private static Map<String, String> variablesOf(Sandbox sandbox) {
        CommandResult listed = sandbox.run(Command.of("env", "-0").withTimeout(Duration.ofMinutes(1)));
        Map<String, String> variables = new HashMap<>();
        for (String entry : listed.stdout().text().split("\0", -1)) {
            String[] parts = entry.split("=", 2);
            if (parts.length == 2) {
                variables.put(parts[0], parts[1]);
            }
        }
        return variables;
    }

    private static String script(String name) {
        return BundledScripts.read("evidence/" + name);
    }
}
