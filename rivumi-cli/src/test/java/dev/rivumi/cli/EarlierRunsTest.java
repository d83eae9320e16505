package dev.rivumi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands that come back to a run in a named store. */
class EarlierRunsTest {
    @TempDir
    Path project;

    @TempDir
    Path state;

    @Test
    void aFollowUpFindsTheEarlierRunInItsTaskFile() throws IOException {
        Files.writeString(project.resolve("a.txt"), "old\n");
        String earlier = run("--task", "Renew it.", "--", "sh", "-c", "echo new > a.txt; echo Renewed.")
                .json()
                .path("runId")
                .asText();

        Cli followUp = run("--task", "Again.", "--follow-up", earlier, "--", "sh", "-c", "cat \"$RIVUMI_TASK_FILE\"");

        assertThat(followUp.json().path("answer").asText())
                .containsSubsequence("Again.", "> Renew it.", "> Renewed.", "> a.txt");
    }

    @Test
    void aKeptTranscriptIsPrintedAsLinesOfJson() throws IOException {
        Files.writeString(project.resolve("a.txt"), "old\n");
        String store = state.toString();
        String runId;
        try (ScriptedModel model = ScriptedModel.start(Reply.text("Nothing."))) {
            Map<String, String> variables = Map.of(
                    "OPENAI_API_KEY",
                    "made-up",
                    "OPENAI_MODEL",
                    "m",
                    "OPENAI_BASE_URL",
                    model.baseUrl().toString());
            Cli run = Cli.run(
                    variables,
                    "run",
                    "--json",
                    "--transcripts",
                    "--state",
                    store,
                    "--read-only",
                    "--dir",
                    project.toString(),
                    "--task",
                    "What is new?");
            runId = run.json().path("runId").asText();
        }

        Cli transcript = Cli.run(Map.of(), "transcript", runId, "--state", store);

        assertThat(transcript.json().path("request").asText()).contains("What is new?");
        assertThat(transcript.json().path("status").asInt()).isEqualTo(200);
        assertThat(Cli.run("transcript", "unknown", "--state", store).err()).contains("no such run");
        assertThat(Cli.run("transcript", runId).err()).contains("--state");
    }

    private Cli run(String... more) {
        List<String> args =
                new ArrayList<>(List.of("run", "--json", "--dir", project.toString(), "--state", state.toString()));
        args.addAll(List.of(more));
        return Cli.run(args.toArray(String[]::new));
    }
}
