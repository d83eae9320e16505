package dev.rivumi.it.modules;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps packages small, and the internal ones in layers. */
class PackageLayoutTest {
    private static final Path ROOT = Path.of(System.getProperty("rivumi.root"));
    private static final int MAX_FILES = 30;
    private static final Pattern EXPORTED = Pattern.compile("exports ([a-z0-9.]+);");
    private static final Pattern USED = Pattern.compile("(dev\\.rivumi[a-z0-9.]*)\\.[A-Z]");

    static Stream<String> modules() throws IOException {
        return matches(Pattern.compile("<module>(.+)</module>"), ROOT.resolve("pom.xml")).stream()
                .filter(module -> Files.isDirectory(sources(module)));
    }

    @ParameterizedTest
    @MethodSource("modules")
    void noPackageHasMoreThanThirtyFiles(String module) throws IOException {
        Map<String, List<Path>> packages = filesByPackage(module);

        assertThat(packages.keySet())
                .as("packages that are too large")
                .isNotEmpty()
                .filteredOn(name -> packages.get(name).size() > MAX_FILES)
                .isEmpty();
    }

    /** An exported package is left out: it hands its work to internal ones, and they use its values. */
    @ParameterizedTest
    @MethodSource("modules")
    void internalPackagesFormNoCycle(String module) throws IOException {
        Map<String, Set<String>> uses = new HashMap<>();
        for (Map.Entry<String, List<Path>> each : filesByPackage(module).entrySet()) {
            Set<String> used = new HashSet<>();
            for (Path file : each.getValue()) {
                used.addAll(matches(USED, file));
            }
            used.remove(each.getKey());
            uses.put(each.getKey(), used);
        }
        Path descriptor = sources(module).resolve("module-info.java");
        if (Files.exists(descriptor)) {
            uses.keySet().removeAll(matches(EXPORTED, descriptor));
        }

        assertThat(uses.keySet())
                .as("packages on a cycle")
                .filteredOn(name -> reachedFrom(name, uses).contains(name))
                .isEmpty();
    }

    private static Set<String> reachedFrom(String start, Map<String, Set<String>> uses) {
        Set<String> reached = new HashSet<>();
        for (Deque<String> open = new ArrayDeque<>(uses.get(start)); !open.isEmpty(); ) {
            String next = open.pop();
            if (reached.add(next)) {
                open.addAll(uses.getOrDefault(next, Set.of()));
            }
        }
        return reached;
    }

    private static Map<String, List<Path>> filesByPackage(String module) throws IOException {
        Path sources = sources(module);
        try (Stream<Path> files = Files.walk(sources)) {
            return files.filter(file -> file.toString().endsWith(".java"))
                    .collect(groupingBy(file ->
                            sources.relativize(file.getParent()).toString().replace('/', '.')));
        }
    }

    private static Path sources(String module) {
        return ROOT.resolve(module + "/src/main/java");
    }

    private static Set<String> matches(Pattern pattern, Path file) throws IOException {
        return pattern.matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1))
                .collect(toSet());
    }
}
