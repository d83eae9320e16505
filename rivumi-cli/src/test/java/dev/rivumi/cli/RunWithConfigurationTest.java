package dev.rivumi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunWithConfigurationTest {
    @TempDir
    Path folder;

    private Path project;

    @BeforeEach
    void writeProject() throws IOException {
        project = Files.createDirectory(folder.resolve("project"));
        Files.writeString(project.resolve("a.txt"), "old\n");
    }

    @Test
    void flagsOverrideTheFileInTheEnvironmentThatIsRun() throws IOException {
        String config = config(folder, """
                agent: {command: "${UNSET}"}
                environments:
                  greek: {variables: {A: alpha, B: beta}}
                """);

        Cli run =
                run(config, "--environment=greek", "--env=B=${it's}", "--json", "--", "sh", "-c", "echo \"$A\" $B '!'");

        assertThat(run.json().path("answer").asText()).as(run.toString()).isEqualTo("alpha ${it's} !");
        assertThat(run(config, "--environment=geek", "--memory=2GB", "--", "true")
                        .err())
                .contains("use one of: default, greek");
        assertThat(run(config, "--memory=1", "--", "true").err()).contains("--memory: The memory limit must be");
    }

    @Test
    void aProjectsOwnFileIsNeverPickedUp() throws Exception {
        for (String name : List.of("rivumi.yaml", "rivumi.yml", ".rivumi.yaml", "application.yaml")) {
            Files.writeString(project.resolve(name), "not: valid");
        }
        ProcessBuilder inProject =
                Cli.process(folder, "run", "--dir=.", "--task=t", "--", "true").directory(project.toFile());

        assertThat(inProject
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor())
                .isZero();
    }

    @Test
    void theFileAndItsSecretsStayOutOfTheSandbox() throws IOException {
        Files.writeString(project.resolve("[my] key*"), "made-up");
        Files.createSymbolicLink(folder.resolve("link"), project.resolve("[my] key*"));
        String config = config(project, "models: [{name: m, api: openai, key-file: ../link}]\nstore: {folder: state}");
        Files.writeString(Files.createDirectory(project.resolve("state")).resolve("earlier"), "");

        Cli run = run(config, "--ignore=!*", "--json", "--", "ls");

        assertThat(run.json().path("answer").asText()).as(run.toString()).isEqualTo("a.txt");
        assertThat(run(config, "--mount=" + folder).err()).contains("refused", "Move that file");
        assertThat(run(config, "--hidden=" + project, "--check=true").err()).contains("refused", "Move that file");
    }

    @Test
    void anAgentCannotReplaceAFileThatWasKeptFromIt() throws IOException {
        String config = config(project, "limits: {}");

        Cli run = run(config, "--apply", "--", "sh", "-c", "echo 'agent: {}' >rivumi.yaml");

        assertThat(project.resolve("rivumi.yaml")).as(run.toString()).hasContent("limits: {}");
    }

    @Test
    void maxCostEndsARunThatCannotPayForItsNextCall() throws IOException {
        try (ScriptedModel model = ScriptedModel.start().requireKey("made-up")) {
            model.otherwise(Reply.toolCall("list_files", Map.of()).withUsage(100, 400));
            Files.writeString(folder.resolve("key"), "\uFEFFmade-up\r\n");
            String config = config(folder, """
                    agent: {placement: beside}
                    models:
                      - {name: m, api: openai, base-url: "%s", key-file: key, prices: {input: 0, output: 1000}}
                    """.formatted(model.baseUrl()));

            Cli run = run(config, "--max-cost=0.8");

            assertThat(run.status()).as(run.toString()).isOne();
            assertThat(run.out())
                    .contains("failed: budget_exhausted", "--max-cost")
                    .containsPattern("Cost +0.8\n");
            assertThat(model.requestCount()).isEqualTo(2);
        }
    }

    @Test
    void aRemedyIsAFlagOrAKeyUnlessTheCallerWroteTheField() throws IOException {
        String config = config(folder, "policy: {max-file-bytes: 2B}");
        Path request = Files.writeString(folder.resolve("request.json"), """
                {"instruction": "x", "files": {}, "allowedPaths": [], "checks": [], "limits": {"maxCost": 1}}""");

        assertThat(run(config).err()).contains("with --ignore", "policy.max-file-bytes in --config");
        assertThat(Cli.run("run", "--dir=" + project, "--task=t", "--max-cost=1", "--json")
                        .out())
                .contains("--max-cost needs", "models.prices in --config", "OPENAI_PRICES", "limit --max-tokens");
        assertThat(Cli.run("run", request.toString()).err()).contains("maxCost needs", "models.prices in --config");
    }

    @Test
    void theOtherCommandsTakeTheFileToo() throws IOException {
        String config = config(folder, """
                models: [{name: mine, api: anthropic, key: "${OPENAI_API_KEY}"}]
                agent: {command: echo done}
                store: {folder: state}
                """);
        String runId = run(config, "--json").json().path("runId").asText();

        assertThat(Cli.run(Map.of(), "transcript", runId, config).err()).contains("no transcript");
        assertThat(Cli.run("doctor", config).out())
                .contains("valid", "local: usable", "models: mine")
                .doesNotContain("docker");
        assertThat(Cli.run(Map.of(), "doctor", config).err()).contains("line 1", "OPENAI_API_KEY is not set");
        assertThat(Cli.run(Map.of("RIVUMI_API_KEY", "k"), "serve", "--port=0", config)
                        .err())
                .contains("line 1");
    }

    private static String config(Path in, String yaml) throws IOException {
        return "--config=" + Files.writeString(in.resolve("rivumi.yaml"), yaml);
    }

    private Cli run(String... more) {
        return Cli.run(Stream.concat(Stream.of("run", "--dir=" + project, "--task=t"), Stream.of(more))
                .toArray(String[]::new));
    }
}
