package dev.rivumi.it.modules;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The compiler lets a module use only what its descriptor requires. This holds the descriptors to the table in
 * docs/architecture.md, and each module to the bill of materials.
 */
class DependencyDirectionTest {
    private static final Path ROOT = Path.of(System.getProperty("rivumi.root"));
    private static final Pattern REQUIRES =
            Pattern.compile("requires (?:static |transitive )*dev\\.rivumi\\.([a-z.]+);");
    private static final Pattern DEPENDENCY = Pattern.compile(
            "<dependency>\\s*<groupId>dev.rivumi</groupId>\\s*<artifactId>rivumi-([a-z-]+)</artifactId>(?!\\s*<scope>test)");

    @ParameterizedTest
    @CsvSource({
        "rivumi-sse, ''",
        "rivumi-token, ''",
        "rivumi-sandbox-spi, ''",
        "rivumi-core, ''",
        "rivumi-testkit, core sandbox",
        "backends/guest, sandbox",
        "backends/local, sandbox sandbox.guest",
        "backends/docker, sandbox sandbox.guest",
        "backends/kubernetes, sandbox sandbox.guest",
        "backends/microvm, sandbox sandbox.guest",
        "backends/cloudflare, sandbox sandbox.guest",
        "rivumi-jetty, ''",
        "rivumi-gateway, core sse token jetty",
        "rivumi-git, core",
        "rivumi-runtime, core git sandbox token gateway",
        "rivumi-config, agent",
        "rivumi-agent, runtime core sandbox gateway sse",
        "rivumi-client, core sse",
        "rivumi-server, jetty client runtime core sse"
    })
    void aModuleUsesOnlyThoseBelowIt(String folder, String allowed) throws IOException {
        Set<String> required = REQUIRES.matcher(
                        Files.readString(ROOT.resolve(folder + "/src/main/java/module-info.java")))
                .results()
                .map(match -> match.group(1))
                .collect(toSet());

        assertThat(required).isSubsetOf(allowed.split(" "));
        assertThat(ROOT.resolve("rivumi-bom/pom.xml"))
                .content()
                .contains(">" + folder.replace("backends/", "rivumi-sandbox-") + "<");
    }

    /** An integration has no descriptor, since its framework has none, so its build file is held to the table. */
    @ParameterizedTest
    @CsvSource({
        "spring-boot, spring-boot-starter, config sandbox-local",
        "spring-ai, spring-ai, spring-boot-starter",
        "langchain4j, langchain4j, agent sandbox-local"
    })
    void anIntegrationUsesOnlyThoseBelowIt(String folder, String artifact, String allowed) throws IOException {
        Set<String> used = DEPENDENCY
                .matcher(Files.readString(ROOT.resolve("integrations/" + folder + "/pom.xml")))
                .results()
                .map(match -> match.group(1))
                .collect(toSet());

        assertThat(used).containsExactlyInAnyOrder(allowed.split(" "));
        assertThat(ROOT.resolve("rivumi-bom/pom.xml")).content().contains(">rivumi-" + artifact + "<");
    }
}
