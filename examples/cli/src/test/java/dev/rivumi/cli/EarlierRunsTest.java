package dev.rivumi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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

    private Cli run(String... more) {
        List<String> args =
                new ArrayList<>(List.of("run", "--json", "--dir", project.toString(), "--state", state.toString()));
        args.addAll(List.of(more));
        return Cli.run(args.toArray(String[]::new));
    }
}
