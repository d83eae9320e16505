package dev.rivumi.it.modules;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The modules depend on current versions, for the applications that have none of their own. This holds their compiled
 * code to the oldest versions in docs/applications.md, which the build copies to target/oldest.
 */
class OldestLibrariesTest {
    private static final Path ROOT = Path.of(System.getProperty("rivumi.root"));
    private static final Predicate<String> LIBRARY = Pattern.compile(
                    "(okhttp3|okio|com/fasterxml/jackson/(core|databind|annotation)|org/(junit|slf4j|sqlite|eclipse/jgit))/.*")
            .asMatchPredicate();

    /** The command line is a program, and chooses its own libraries. */
    static Stream<String> modules() throws IOException {
        return Pattern.compile("<module>((rivumi-(?!bom|cli<)|backends/).*)</module>")
                .matcher(Files.readString(ROOT.resolve("pom.xml")))
                .results()
                .map(match -> match.group(1));
    }

    @ParameterizedTest
    @MethodSource("modules")
    void aModuleUsesNothingThatTheOldestVersionsLack(String module) throws IOException {
        try (URLClassLoader oldest = oldest()) {
            assertThat(Linkage.missing(classesOf(module), oldest, LIBRARY)).isEmpty();
        }
    }

    @Test
    void whatOnlyANewerVersionHasIsFound() throws IOException {
        try (URLClassLoader oldest = oldest()) {
            Path tests = ROOT.resolve("rivumi-client/target/test-classes");

            assertThat(Linkage.missing(tests, oldest, LIBRARY)).anyMatch(use -> use.endsWith("api/AutoClose"));
        }
    }

    /** Maven takes the version that is nearest to the application, so libraries that belong together must be equally near. */
    @ParameterizedTest
    @MethodSource("modules")
    void aModuleNamesLibrariesThatBelongTogether(String module) throws IOException {
        List<String> passedOn = Pattern.compile("(?s)<dependency>.*?<artifactId>(.*?)<.*?</dependency>")
                .matcher(Files.readString(ROOT.resolve(module + "/pom.xml")))
                .results()
                .filter(match -> !match.group().matches("(?s).*<(scope>test|optional>true).*"))
                .map(match -> match.group(1))
                .toList();

        if (passedOn.contains("jackson-databind")) {
            assertThat(passedOn).contains("jackson-core", "jackson-annotations");
        }
        if (passedOn.stream().anyMatch(name -> name.matches(".*okhttp.*|rivumi-(runtime|agent|client|gateway)"))) {
            assertThat(passedOn).contains("okio-jvm");
        }
    }

    private static Path classesOf(String module) {
        return ROOT.resolve(module + "/target/classes");
    }

    private static URLClassLoader oldest() throws IOException {
        List<URL> jars = new ArrayList<>();
        try (Stream<Path> files = Files.list(ROOT.resolve("integration-tests/target/oldest"))) {
            for (Path jar : files.toList()) {
                jars.add(jar.toUri().toURL());
            }
        }
        return new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }
}
