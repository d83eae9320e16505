package dev.rivumi.agent.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.ModelClient.Api;
import dev.rivumi.agent.model.ModelException;
import dev.rivumi.agent.tool.MemoryWorkspace;
import dev.rivumi.testkit.model.Fault;
import dev.rivumi.testkit.model.ModelRequest;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The loop against a model that misbehaves as real ones do, in every API. */
@ParameterizedClass
@EnumSource(Api.class)
class AgentLoopTest {
    private static final Reply DONE = Reply.text("Done.");
    private static final Reply LONG_OUTPUT = Reply.toolCall("run_command", Map.of("command", "flood"));

    @AutoClose
    private final ScriptedModel model = ScriptedModel.start().requireKey("the-token");

    private final Api api;
    private final MemoryWorkspace workspace = new MemoryWorkspace();
    private final Map<String, byte[]> files = workspace.files;
    private final List<String> progress = new ArrayList<>();
    private final FakeSupervisor supervisor = new FakeSupervisor(progress);
    private List<String> allowedPaths = List.of("src/**");
    private List<List<String>> checks = List.of();
    private int maxSteps = 10;

    AgentLoopTest(Api api) {
        this.api = api;
    }

    @Test
    void tellsTheModelTheTaskThePathsAndTheChecks() throws Exception {
        checks = List.of(List.of("exists", "src/a b"));

        assertThat(run(DONE)).isEqualTo("Done.");

        ModelRequest first = model.requests().get(0);
        assertThat(first.path()).endsWith(api.name().toLowerCase(Locale.ROOT).replace('_', '/'));
        assertThat(first.body())
                .contains("Do the thing.", "- src/**", "- exists 'src/a b'", "need not run them", "better than a sham");
        assertThat(first.toolNames())
                .containsExactlyInAnyOrder(
                        "read_file",
                        "list_files",
                        "search_files",
                        "write_file",
                        "replace_text",
                        "run_command",
                        "start_command",
                        "read_command",
                        "stop_command",
                        "restore_files",
                        "give_up");
        assertThat(progress).containsExactly("step 1 of 10");
    }

    @Test
    void tellsTheModelOfTheProjectsNotesForAgents() throws Exception {
        run(DONE);
        files.put("AGENTS.md", ("Indent with tabs." + " More.".repeat(10_000)).getBytes(UTF_8));
        run(DONE);

        assertThat(model.requests().get(0).body()).doesNotContain("AGENTS.md");
        assertThat(model.requests().get(1).body())
                .contains("AGENTS.md", "Indent with tabs.")
                .hasSizeLessThan(20_000);
    }

    @Test
    void correctsItselfWhenTheHostObjects() throws Exception {
        supervisor.objections.add("There is no src/a.");

        assertThat(run(Reply.text("Too early."), write("src/a"), DONE)).isEqualTo("Done.");

        assertThat(model.requests().get(1).body()).contains("There is no src/a.");
    }

    @Test
    void takesASecondAnswerThatFollowsNoAction() throws Exception {
        supervisor.objections.addAll(List.of("First.", "Second."));

        assertThat(run(DONE, Reply.text("It cannot be done."))).isEqualTo("It cannot be done.");
    }

    @Test
    void givesUpOnlyWithAReasonAndThenRunsNothingMore() throws Exception {
        Reply givingUp = write("src/a").andToolCall("give_up", Map.of("reason", "No data."));

        assertThat(run(
                        Reply.toolCall("give_up", Map.of("reason", " ")),
                        givingUp.andToolCall("write_file", Map.of("path", "src/b", "content", "x"))))
                .isEqualTo("No data.");

        assertThat(lastResults()).singleElement().asString().contains("must say why");
        assertThat(files).containsOnlyKeys("src/a");
    }

    @Test
    void mayGiveUpWhenTheStepsAreSpent() throws Exception {
        maxSteps = 1;

        assertThat(run(write("src/a"), Reply.toolCall("give_up", Map.of("reason", "Too long."))))
                .isEqualTo("Too long.");
    }

    @Test
    void promisesNoCheckInAReadOnlyTask() throws Exception {
        checks = List.of(List.of("exists", "src/a"));
        allowedPaths = List.of();

        run(write("src/a"), DONE);

        assertThat(files).isEmpty();
        assertThat(model.requests().get(0).body()).contains("read-only").doesNotContain("The checks");
    }

    @Test
    void answersEveryCallOfATurnHoweverMalformed() throws Exception {
        run(
                Reply.toolCall("no such.tool", Map.of())
                        .andToolCall("write_file", Map.of("path", "src/a"))
                        .andToolCall("write_file", "[1]")
                        .andToolCall("read_file", Map.of("path", "src/a", "offset", "soon"))
                        .andToolCall("write_file", Map.of("path", "src/b", "content", "x")),
                DONE);

        assertThat(lastResults())
                .satisfiesExactly(
                        result -> assertThat(result).contains("no such tool", "run_command"),
                        result -> assertThat(result).contains("'content' is required"),
                        result -> assertThat(result).contains("must be a JSON object"),
                        result -> assertThat(result).contains("'offset' must be a positive whole number"),
                        result -> assertThat(result).isEqualTo("Wrote 1 bytes to src/b."));
        assertThat(model.requests().get(1).body()).doesNotContain("no such.tool");
    }

    @Test
    void doesNotRepeatBrokenJsonToTheProvider() throws Exception {
        run(Reply.toolCall("write_file", "{\"path\": \"src/unfinished"), DONE);

        assertThat(lastResults()).singleElement().asString().contains("not valid JSON");
        assertThat(model.requests().get(1).body()).doesNotContain("src/unfinished");
    }

    @Test
    void skipsTheCallThatTheOutputCapCut() throws Exception {
        run(
                write("src/whole")
                        .andToolCall("write_file", Map.of("path", "src/cut", "content", "half"))
                        .withOutputCapReached(),
                DONE);

        assertThat(files).containsOnlyKeys("src/whole");
        assertThat(lastResults().get(1)).contains("cut off");
    }

    @Test
    void takesNeitherACutNorAnEmptyReplyAsTheAnswer() throws Exception {
        assertThat(run(Reply.text("I will no").withOutputCapReached(), Reply.text(""), DONE))
                .isEqualTo("Done.");

        assertThat(model.requests().get(2).body()).contains("cut off", "was empty");
    }

    @Test
    void showsTheStartAndEndOfLongOutput() throws Exception {
        run(LONG_OUTPUT, DONE);

        assertThat(lastResults().get(0))
                .startsWith("Exit code 0.\nfirst")
                .contains("bytes omitted")
                .endsWith("last")
                .hasSizeLessThan(25_000);
    }

    @Test
    void keepsAGrowingConversationBounded() throws Exception {
        maxSteps = 40;
        for (int i = 0; i < 30; i++) {
            model.enqueue(LONG_OUTPUT);
        }

        run(DONE);

        assertThat(model.requests())
                .allSatisfy(request -> assertThat(request.body().length()).isLessThan(300_000));
        assertThat(lastResults()).hasSize(30);
        assertThat(lastResults().get(0)).contains("dropped to save space");
        assertThat(lastResults().get(29)).endsWith("last");
    }

    @Test
    void shortensAConversationThatTheProviderFindsTooLong() throws Exception {
        run(LONG_OUTPUT, LONG_OUTPUT, LONG_OUTPUT, Reply.error(400, "prompt is too long: 9 tokens > 8 maximum"), DONE);

        List<ModelRequest> requests = model.requests();
        assertThat(requests.get(4).body().length())
                .isLessThan(requests.get(3).body().length() / 2);
    }

    @Test
    void retriesHiccups() throws Exception {
        Reply broken = DONE.withFault(Fault.disconnect(Fault.Point.MID_EVENT));

        assertThat(run(Reply.error(529, "Overloaded"), write("src/a"), broken, DONE))
                .isEqualTo("Done.");

        assertThat(progress).anyMatch(line -> line.startsWith("Trying again") && line.contains("Overloaded"));
    }

    @Test
    void retriesOnlyWithinTheBudget() {
        maxSteps = 1;
        model.otherwise(Reply.error(500, "Down"));

        assertThatThrownBy(this::run).isInstanceOf(ModelException.class).hasMessageContaining("500: Down");
        assertThat(model.requestCount()).isEqualTo(3);
    }

    @Test
    void neverRetriesWhatCannotWork() {
        for (Reply refusal : List.of(
                Reply.error(400, "Bad"),
                Reply.error(401, "Who?"),
                Reply.error(429, "insufficient_quota"),
                Reply.error(503, "Closed").withHeader("x-should-retry", "false"),
                Reply.error(429, "Come back after the deadline").withHeader("retry-after", "3600"))) {
            int before = model.requestCount();

            assertThatThrownBy(() -> run(refusal)).isInstanceOf(ModelException.class);
            assertThat(model.requestCount()).isEqualTo(before + 1);
        }
    }

    @Test
    void asksForAnAnswerWhenTheStepsAreSpent() throws Exception {
        maxSteps = 2;

        assertThat(run(write("src/a"), write("src/b"), write("src/late"), Reply.text("Half done.")))
                .isEqualTo("Half done.");

        assertThat(files).containsOnlyKeys("src/a", "src/b");
        String third = model.requests().get(2).body();
        assertThat(third).contains("No steps are left");
        assertThat(JsonValue.parse(third.getBytes(UTF_8)).get("tool_choice").toString())
                .contains("none");
    }

    private String run(Reply... script) throws ModelException, InterruptedException {
        model.enqueue(script);
        AgentTask task = new AgentTask("Do the thing.", allowedPaths, checks, "", maxSteps, "m", api);
        return AgentLoop.run(task, model.baseUrl().toString(), "the-token", workspace, supervisor)
                .text();
    }

    private List<String> lastResults() {
        return model.requests().get(model.requestCount() - 1).toolResults();
    }

    private static Reply write(String path) {
        return Reply.toolCall("write_file", Map.of("path", path, "content", "x"));
    }
}
