package dev.rivumi.it.projects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line's runnable jar, with nothing of the checkout beside it. */
@Tag("projects")
class RunnableJarTest {
    private static final Path ROOT = Path.of(System.getProperty("rivumi.root"));

    @TempDir
    Path folder;

    @BeforeEach
    void copyTheJarAndTheProject() throws IOException {
        try (Stream<Path> built = Files.list(ROOT.resolve("rivumi-cli/target"))) {
            Path jar = built.filter(file -> file.toString().endsWith("-all.jar"))
                    .findFirst()
                    .orElseThrow();
            Files.copy(jar, folder.resolve("rivumi.jar"));
        }
        Path sample = ROOT.resolve("examples/projects/maven");
        try (Stream<Path> files = Files.walk(sample)) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve("project").resolve(sample.relativize(file)));
            }
        }
    }

    @Test
    void verifiesAFixToAMavenProjectThroughARoute() throws Exception {
        try (PrivateRepository maven = MavenSample.repository();
                ScriptedModel model = ScriptedModel.start()
                        .requireKey("made-up")
                        .otherwise(MavenSample.fix(MavenSample.BROKEN_FILE))) {
            Path settings = Files.createDirectory(folder.resolve("settings"));
            Files.writeString(settings.resolve("password"), maven.password() + "\n");
            Files.writeString(settings.resolve("rivumi.yaml"), """
                    models:
                      - {name: m, api: openai, base-url: "%s", key-env: MODEL_KEY}
                    environments:
                      maven:
                        variables: {MAVEN_OPTS: "%s"}
                        routes:
                          - {name: company, kind: maven, url: "%s", user: build, password-file: password}
                        setup: {preset: maven}
                    """.formatted(
                            model.baseUrl(), MavenSample.SHORT_LIVED, maven.url("")));

            RunResult result = RunResult.fromJson(java(
                    "run",
                    "--config=settings/rivumi.yaml",
                    "--environment=maven",
                    "--dir=project",
                    "--task=Make the tests pass.",
                    "--check=mvn -B test",
                    "--apply",
                    "--json"));

            assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
            assertThat(result.tests().orElseThrow().fixed()).hasSize(1);
            assertThat(folder.resolve("project").resolve(MavenSample.BROKEN_FILE))
                    .content()
                    .contains("a + b");
            assertThat(maven.takeRequests()).anyMatch(path -> path.matches(".*/junit-jupiter-api-.*\\.jar"));
        }
    }

    @Test
    void holdsEveryBackendBothDriversAndTheLicences() throws IOException {
        try (JarFile jar = new JarFile(folder.resolve("rivumi.jar").toFile())) {
            assertThat(text(jar, "META-INF/services/dev.rivumi.sandbox.SandboxProviderFactory"))
                    .contains(".local.", ".docker.", ".kubernetes.", ".microvm.", ".cloudflare.");
            assertThat(text(jar, "META-INF/services/java.sql.Driver")).contains("postgresql", "sqlite");
            assertThat(text(jar, "LICENSE")).contains("Apache License");
            assertThat(text(jar, "META-INF/LICENSE")).contains("Apache License", "PostgreSQL Global Development Group");
            assertThat(text(jar, "META-INF/NOTICE")).contains("Rivumi", "Jackson");
        }
    }

    private static String text(JarFile jar, String name) throws IOException {
        return new String(jar.getInputStream(jar.getEntry(name)).readAllBytes(), UTF_8);
    }

    private String java(String... args) throws IOException, InterruptedException {
        List<String> argv = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java", "-XX:TieredStopAtLevel=1", "-jar", "rivumi.jar"));
        argv.addAll(List.of(args));
        Path errors = folder.resolve("errors");
        ProcessBuilder builder =
                new ProcessBuilder(argv).directory(folder.toFile()).redirectError(errors.toFile());
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment().put("MODEL_KEY", "made-up");
        Process host = builder.start();
        try {
            String out = new String(host.getInputStream().readAllBytes(), UTF_8);
            assertThat(host.waitFor()).as(Files.readString(errors) + out).isZero();
            return out;
        } finally {
            host.destroy();
        }
    }
}
