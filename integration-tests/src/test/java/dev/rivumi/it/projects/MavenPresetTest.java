package dev.rivumi.it.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Route;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("projects")
class MavenPresetTest extends PresetFixture {
    private static final String POM = """
            <project><modelVersion>4.0.0</modelVersion>
            <groupId>com.example</groupId><artifactId>app</artifactId><version>1</version>%s</project>
            """;

    /** The checks are offline, so the set-up has fetched all that they need. */
    @Test
    void modulesWithCheckstyleAndProGuardAreBuiltByTheWrapper() throws IOException {
        String[] check = {"./mvnw", "-B", "--offline", "--show-version", "test"};
        Agent agent = fixing(MavenSample.BROKEN_FILE, "! find . ~/.m2 -name target -o -name 'money*' -type f | grep .");
        try (PrivateRepository maven = MavenSample.repository();
                Rivumi rivumi = host(agent, MavenSample.environment(maven).allowCheck(check))
                        .build()) {
            RunResult result = assertFixedTwice(
                    rivumi,
                    rivumi.request("Fix it.")
                            .environment("maven")
                            .directory(project("maven"))
                            .allow("**/src/main/**")
                            .check(check),
                    "money/src/main/java/Other.java",
                    maven);

            assertThat(result.agent().orElseThrow().stdout()).isEmpty();
            assertThat(result.checks().get(0).output()).contains("Maven 3.9.12", "Tests run: 1, Failures: 0");
        }
    }

    @ParameterizedTest
    @CsvSource({"maven, 3.9.0", "maven-with-jar, 3.9.0", "maven-with-jar, 3.9.12"})
    void aWrapperRunsItsOwnMavenIfARouteHasItAndOtherwiseTheInstalledOne(String kind, String version) throws Exception {
        onHost("cp -r '" + project(kind) + "' project; rm -r project/*/; cd project/.mvn/wrapper;" + " sed -i s/3.9.12/"
                + version + "/g *.properties; rm -f *.jar");
        publish("project/pom.xml", POM.formatted("<packaging>pom</packaging>"));
        try (PrivateRepository maven = MavenSample.repository();
                Rivumi rivumi = host(Agent.command("./mvnw", "-B", "--version"), MavenSample.environment(maven))
                        .build()) {
            RunResult result = rivumi.run(rivumi.request("Look.")
                    .environment("maven")
                    .directory(served.resolve("project"))
                    .build());

            assertEnded(result, RunReason.UNCHECKED);
            assertThat(result.answer()).contains("Apache Maven");
            assertThat(result.answer().contains("Apache Maven " + version))
                    .as(result.answer())
                    .isEqualTo(version.equals("3.9.12"));
        }
    }

    @Test
    void aDependencyThatNoRouteHasFailsTheSetUp() throws IOException {
        String pom =
                Files.readString(project("maven").resolve("pom.xml")).replaceAll("(?s)<packaging>.*</modules>", """
                        <dependencies><dependency>
                        <groupId>com.example</groupId><artifactId>absent</artifactId><version>1</version>
                        </dependency></dependencies>""");
        try (PrivateRepository maven = MavenSample.repository();
                Rivumi rivumi = host(Agent.command("true"), MavenSample.environment(maven))
                        .build()) {
            RunResult result = rivumi.run(rivumi.request("Look.")
                    .environment("maven")
                    .file("service/pom.xml", pom)
                    .build());

            assertEnded(result, RunReason.SETUP_FAILED);
            assertThat(result.message()).contains("com.example:absent");
        }
    }

    @Test
    void anotherKindOfProjectIsToldSo() {
        Environment.Builder environment = Environment.builder()
                .egress(routeTo(Route.maven("company", repository.url(""))))
                .setup(Setup.maven());
        try (Rivumi rivumi = host(Agent.command("true"), environment).build()) {
            RunResult result = rivumi.run(
                    rivumi.request("Look.").file("package.json", "{}").build());

            assertEnded(result, RunReason.SETUP_FAILED);
            assertThat(result.message()).contains("The project has no pom.xml");
        }
    }

    static Path project(String name) {
        return Path.of(System.getenv("RIVUMI_TEST_PRESET_PROJECTS"), name);
    }
}
