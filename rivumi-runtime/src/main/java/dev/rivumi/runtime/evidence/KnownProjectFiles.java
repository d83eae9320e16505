package dev.rivumi.runtime.evidence;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the host knows to be in a check sandbox, which spares it a look.
 *
 * @param files the paths of the project's files
 * @param installed the paths of the set-up's output, absolute or from the workspace
 * @param declaredReports the operator's patterns for the JUnit XML of other runners
 */
public record KnownProjectFiles(Collection<String> files, Collection<String> installed, List<String> declaredReports) {
    boolean usesPython() {
        return has(".py");
    }

    boolean usesNode() {
        return has("package.json", ".js", ".mjs", ".cjs", ".ts");
    }

    boolean usesMaven() {
        return has("pom.xml");
    }

    boolean usesGradle() {
        return has(".gradle", ".gradle.kts");
    }

    private boolean has(String... endings) {
        return Stream.of(endings).anyMatch(ending -> files.stream().anyMatch(path -> path.endsWith(ending)));
    }
}
