package dev.rivumi.agent;

import static dev.rivumi.agent.AgentFixture.DONE;
import static dev.rivumi.agent.AgentFixture.command;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.testkit.model.Reply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BackgroundCommandTest {
    private static final String FETCH = "python3 -c 'import urllib.request as r;"
            + " print(r.urlopen(\"http://127.0.0.1:8000/note.txt\").read())' 2>/dev/null";

    @AutoClose
    private final AgentFixture host = new AgentFixture();

    @ParameterizedTest
    @EnumSource(names = {"INSIDE", "BESIDE"})
    void startsReadsAndStopsWithinBounds(Placement placement) {
        Reply tooMany = start("sleep 600");
        for (int i = 0; i < 8; i++) {
            tooMany = tooMany.andToolCall("start_command", Map.of("command", "sleep 600"));
        }

        host.run(
                Agents.bundled().withPlacement(placement),
                start("python3 -u -m http.server -b 127.0.0.1 8000"),
                command("until " + FETCH + "; do sleep 0.1; done"),
                Reply.toolCall("read_command", Map.of("id", 1)),
                Reply.toolCall("stop_command", Map.of("id", 1)),
                command(FETCH),
                start("cat; seq 500000; exit 3"),
                Reply.toolCall("read_command", Map.of("id", 2, "wait_seconds", 100)),
                Reply.toolCall("stop_command", Map.of("id", 77)),
                tooMany,
                DONE);

        List<String> results = host.toolResults();
        assertThat(results.get(0)).startsWith("Started with id 1.");
        assertThat(results.get(1)).contains("old");
        assertThat(results.get(2)).startsWith("Still running.").contains("GET /note.txt");
        assertThat(results.get(3)).startsWith("Stopped.").doesNotContain("GET");
        assertThat(results.get(4)).startsWith("Exit code 1.");
        assertThat(results.get(6))
                .startsWith("Exit code 3.\n1\n")
                .contains("bytes omitted", "500000")
                .hasSizeLessThan(25_000);
        assertThat(results.get(7)).contains("No background command has this id");
        assertThat(results.get(15)).startsWith("Started with id 10.");
        assertThat(results.get(16)).contains("At most 8");
    }

    @ParameterizedTest
    @EnumSource(names = {"INSIDE", "BESIDE"})
    void theyAreGoneBeforeAReview(Placement placement) {
        RunResult result = host.run(
                Agents.bundled().withPlacement(placement),
                request -> request.file("check.sh", "grep -q new note.txt")
                        .allow("note.txt")
                        .check("sh", "check.sh"),
                start("setsid flock /tmp/lock sleep 600 & sleep 600"),
                command("while flock -n /tmp/lock true; do sleep 0.1; done"),
                Reply.text("Too early."),
                command("flock -n /tmp/lock echo new > note.txt"),
                DONE);

        assertThat(host.model.requests().get(3).body()).contains("background commands were stopped");
        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
    }

    @Test
    void theHookIsAsked() {
        RunResult result = host.run(
                Agents.bundled()
                        .withCommandHook((run, command) ->
                                Decision.deny("Not " + command.argv().get(2))),
                start("touch made"),
                DONE);

        assertThat(host.toolResults().get(0)).contains("denied: Not touch made");
        assertThat(result.changedFiles()).isEmpty();
    }

    private static Reply start(String command) {
        return Reply.toolCall("start_command", Map.of("command", command));
    }
}
