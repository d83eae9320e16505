package dev.rivumi.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.testkit.model.Reply;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The real programs, unmodified, as scripts/suites/agents installs them. They only ever run inside the sandbox. */
@Tag("agents")
@ParameterizedClass(name = "{0} on {2}")
@MethodSource("agents")
class RealCliTest {
    private static final String EDIT = "echo new >note.txt";

    /** Each of these would do something else if it were read as an option, a slash command or by a shell. */
    private static final String INSTRUCTION = "/help --version $(touch expanded) Make note.txt say new.";

    @AutoClose
    private final Host host = new Host();

    private final CliAgent agent;
    private final Reply edit;

    RealCliTest(CliAgent agent, Model.Api api, String model, String shellTool, String argument) {
        this.agent = agent.installedIn(
                Path.of(System.getProperty("rivumi.agents.clis")), Path.of(System.getProperty("rivumi.agents.node")));
        this.edit = Reply.toolCall(shellTool, Map.of(argument, EDIT));
        host.api = api;
        host.modelName = model;
    }

    /** What a program sends depends on whether it knows the model. */
    static Stream<Arguments> agents() {
        return Stream.of(
                Arguments.of(Agents.codex(), Model.Api.OPENAI, "gpt-5.5", "exec_command", "cmd"),
                Arguments.of(Agents.codex(), Model.Api.OPENAI, "gpt-6.3-astra", "exec_command", "cmd"),
                Arguments.of(Agents.claudeCode(), Model.Api.ANTHROPIC, "claude-opus-5-6", "Bash", "command"),
                Arguments.of(Agents.claudeCode(), Model.Api.ANTHROPIC, "claude-haiku-4-5", "Bash", "command"),
                Arguments.of(Agents.pi(), Model.Api.OPENAI, "vendor/model:7b", "bash", "command"),
                Arguments.of(Agents.pi(), Model.Api.ANTHROPIC, "claude-opus-5-6", "bash", "command"),
                Arguments.of(Agents.opencode(), Model.Api.OPENAI, "vendor/model:7b", "bash", "command"),
                Arguments.of(Agents.opencode(), Model.Api.ANTHROPIC, "claude-opus-5-6", "bash", "command"));
    }

    @Test
    void editsAFileThroughTheGateway() {
        RunResult result = host.run(
                agent,
                INSTRUCTION,
                request -> request.allow("**").check("git", "diff", "--check"),
                edit,
                Reply.text("The note is new."));

        assertThat(result.reason()).as(result.toJson()).contains(RunReason.VERIFIED);
        assertThat(result.changedFiles()).containsExactly("note.txt");
        assertThat(result.patch()).endsWith("-old\n+new\n");
        assertThat(result.answer()).isEqualTo("The note is new.");
        assertThat(result.usage().modelRequests()).isEqualTo(2);
        assertThat(host.model.requests().get(0).body().contains(INSTRUCTION)).isTrue();
        assertThat(host.progress).isNotEmpty();
        assertThat(host.events)
                .extracting(RunEvent::type)
                .doesNotContain(RunEvent.MODEL_REFUSED, RunEvent.EGRESS_DENIED);
    }

    @Test
    void stopsByItselfOnASpentBudget() {
        host.model.otherwise(edit);

        RunResult result = host.run(agent, request -> request.allow("**").maxSteps(1));

        assertThat(result.reason()).as(result.toJson()).contains(RunReason.BUDGET_EXHAUSTED);
        assertThat(host.model.requestCount()).isEqualTo(3);
        assertThat(host.events)
                .filteredOn(event -> event.type().equals(RunEvent.MODEL_REFUSED))
                .as("one refusal is enough, with no retry")
                .hasSize(1);
        assertThat(result.agent().orElseThrow().stderr()).containsIgnoringCase("budget");
    }
}
