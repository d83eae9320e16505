package dev.rivumi.it.projects;

import static dev.rivumi.it.projects.MavenPresetTest.project;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Route;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Setup;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("projects")
class GradlePresetTest extends PresetFixture {
    /** The check is offline, so the set-up has fetched all that it needs. */
    @Test
    void subprojectsInGroovyAndKotlinWithACatalogAndBuildSrcAreBuiltByTheWrapperWithTheMountedGradle()
            throws IOException {
        String[] check = {"./gradlew", "--no-daemon", "--offline", "test"};
        try (PrivateRepository maven = MavenSample.repository()) {
            Environment.Builder environment = Environment.builder()
                    .sandbox(spec().mount(Mount.readOnly(Path.of(System.getenv("GRADLE_HOME")), "/opt/gradle"))
                            .variable("PATH", "/opt/gradle/bin:/usr/bin:/bin")
                            .build())
                    .egress(Egress.none().withRoute(maven.authenticated(Route.maven("company", maven.url("")))))
                    .setup(Setup.gradle())
                    .allowCheck(check);
            Agent agent = fixing(MavenSample.BROKEN_FILE, "find . -name build -o -name .gradle");
            try (Rivumi rivumi = host(agent, environment).build()) {
                RunResult result = assertFixedTwice(
                        rivumi,
                        rivumi.request("Fix it.")
                                .directory(project("gradle"))
                                .allow("**/src/main/**")
                                .checkTime(Duration.ofMinutes(10))
                                .check(check),
                        "money/src/main/java/Other.java",
                        maven);

                assertThat(result.agent().orElseThrow().stdout()).isEmpty();
            }
        }
    }

    @Test
    void theWrappersDistributionComesThroughTheRouteThatServesIt() throws Exception {
        Path wrapper = project("gradle");
        onHost("ln -s '" + project("distributions")
                + "' files; mkdir -p project/gradle; cd project; touch settings.gradle;"
                + " cp '" + wrapper + "/gradlew' .; cp -r '" + wrapper + "/gradle/wrapper' gradle;"
                + " sed -i 's|Url=.*/|Url=" + repository.url("files/") + "|' gradle/wrapper/*.properties");
        Environment.Builder environment = Environment.builder()
                .sandbox(spec().build())
                .egress(routeTo(Route.generic("gradle", repository.url("files"))))
                .setup(Setup.gradle());

        try (Rivumi rivumi =
                host(Agent.command("./gradlew", "--version"), environment).build()) {
            RunResult result = rivumi.run(
                    rivumi.request("Look.").directory(served.resolve("project")).build());

            assertEnded(result, RunReason.UNCHECKED);
            assertThat(result.answer()).contains("Groovy");
        }
        assertThat(repository.takeRequests()).containsExactly("files/gradle-bin.zip");
    }

    private static SandboxSpec.Builder spec() {
        return SandboxSpec.builder().variable("JAVA_TOOL_OPTIONS", MavenSample.SHORT_LIVED);
    }
}
