package dev.rivumi.examples.recipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.rivumi.agent.Agents;
import dev.rivumi.gateway.Model;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the bots in real sandboxes, on a bare repository whose branch {@code change} breaks a test. */
class RecipesTest {
    private static final String TEST = "test_calc.py::test_add";

    @AutoClose
    private final ScriptedModel model = ScriptedModel.start();

    @AutoClose
    private final Rivumi rivumi = Rivumi.builder()
            .model(Model.openAi("made-up", "scripted")
                    .withBaseUrl(model.baseUrl().toString()))
            .agent(Agents.bundled())
            .build();

    @TempDir
    Path folder;

    private Path mirror;

    @BeforeEach
    void makeRepository() throws Exception {
        Files.createDirectories(folder.resolve("work/src"));
        Files.writeString(folder.resolve("work/src/calc.py"), "def add(a, b):\n    return a + b\n");
        Files.writeString(
                folder.resolve("work/test_calc.py"),
                "from src.calc import add\ndef test_add(): assert add(1, 2) == 3\n");
        shell("""
                cd work && git init -q -b main && git config user.name Test && git config user.email test@example.com
                git add . && git commit -qm 'Add numbers'
                git switch -qc change && sed -i 's/+/-/' src/calc.py && git commit -qam 'Tidy up'
                git clone -q --bare . ../mirror.git
                """);
        mirror = folder.resolve("mirror.git");
    }

    @Test
    void aFailedBuildGetsOneRunAndABranchOnItsCommit() throws Exception {
        model.enqueue(
                Reply.toolCall("replace_text", Map.of("path", "src/calc.py", "old_text", "a - b", "new_text", "b + a")),
                Reply.text("Fixed."));
        CiFixBot bot = new CiFixBot(rivumi, mirror);

        assertThat(bot.onFailedBuild(7, "change", TEST)).isEqualTo("A fix is on the branch fix/build-7.");
        assertThat(shell("git -C mirror.git log --patch --format=%s change..fix/build-7"))
                .startsWith("Fix " + TEST)
                .contains("-    return a - b\n+    return b + a\n");

        assertThatIOException()
                .isThrownBy(() -> bot.onFailedBuild(7, "change", TEST))
                .withMessageContaining("fix/build-7");
        assertThat(model.requestCount()).isEqualTo(2);
    }

    @Test
    void aFailureThatDoesNotRecurCostsNoModelCall() throws IOException {
        assertThat(new CiFixBot(rivumi, mirror).onFailedBuild(8, "main", TEST)).contains("flaky");
        assertThat(model.requestCount()).isZero();
    }

    @Test
    void anAgentThatGivesUpLeavesItsReasonAndNoBranch() throws Exception {
        model.enqueue(Reply.toolCall("give_up", Map.of("reason", "The test is wrong.")));

        assertThat(new CiFixBot(rivumi, mirror).onFailedBuild(9, "change", TEST))
                .isEqualTo("The agent gave up: The test is wrong.");
        assertThat(shell("git -C mirror.git branch --list 'fix/*'")).isEmpty();
    }

    @Test
    void theReviewerSeesThePullRequestsCommitsAndMayExperiment() {
        String command = "git log --format=%s base..HEAD; git diff base...HEAD; rm src/calc.py";
        model.enqueue(
                Reply.toolCall("run_command", Map.of("command", command)),
                Reply.from(
                        request -> Reply.text("I saw: " + request.toolResults().get(0))));

        assertThat(new ReviewBot(rivumi, mirror).review("change", "main"))
                .startsWith("I saw: ")
                .contains("Tidy up", "+    return a - b")
                .doesNotContain("Add numbers");
    }

    private String shell(String script) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-ec", script).directory(folder.toFile());
        builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
        Process process = builder.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
