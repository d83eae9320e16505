package dev.rivumi.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.Route;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.testkit.model.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The real programs, unmodified, as scripts/suites/agents installs them. They only ever run inside the sandbox. */
@Tag("agents")
@ParameterizedClass(name = "{0} on {2} over {1}")
@MethodSource("agents")
class RealCliTest {
    private static final String EDIT = "echo new >note.txt";
    private static final String FETCH =
            "python3 -c \"import urllib.request as r; r.urlretrieve('http://127.0.0.2/routes/files/note', 'note.txt')\"";

    /** Each of these would do something else if it were read as an option, a slash command or by a shell. */
    private static final String INSTRUCTION = "/help --version $(touch expanded) Make note.txt say new.";

    @AutoClose
    private final AgentFixture host = new AgentFixture();

    private final CliAgent agent;
    private final String path;
    private final Function<String, Reply> shell;

    RealCliTest(CliAgent agent, Model.Protocol protocol, String model, String shellTool, String argument) {
        this.agent = agent.installedIn(
                Path.of(System.getProperty("rivumi.agents.clis")), Path.of(System.getProperty("rivumi.agents.node")));
        this.shell = command -> Reply.toolCall(shellTool, Map.of(argument, command));
        host.api = protocol == Model.Protocol.MESSAGES ? Model.Api.ANTHROPIC : Model.Api.OPENAI;
        host.settings = offered -> offered.withProtocol(protocol);
        this.path = "/v1/" + protocol.name().toLowerCase(Locale.ROOT).replace('_', '/');
        host.modelName = model;
    }

    /** What a program sends depends on whether it knows the model. */
    static Stream<Arguments> agents() {
        return Stream.of(
                Arguments.of(Agents.codex(), Model.Protocol.RESPONSES, "gpt-5.5", "exec_command", "cmd"),
                Arguments.of(Agents.codex(), Model.Protocol.RESPONSES, "gpt-6.3-astra", "exec_command", "cmd"),
                Arguments.of(Agents.claudeCode(), Model.Protocol.MESSAGES, "claude-opus-5-6", "Bash", "command"),
                Arguments.of(Agents.claudeCode(), Model.Protocol.MESSAGES, "claude-haiku-4-5", "Bash", "command"),
                Arguments.of(Agents.pi(), Model.Protocol.RESPONSES, "gpt-6.3-astra", "bash", "command"),
                Arguments.of(Agents.pi(), Model.Protocol.CHAT_COMPLETIONS, "vendor/model:7b", "bash", "command"),
                Arguments.of(Agents.pi(), Model.Protocol.MESSAGES, "claude-opus-5-6", "bash", "command"),
                Arguments.of(Agents.opencode(), Model.Protocol.RESPONSES, "gpt-6.3-astra", "bash", "command"),
                Arguments.of(Agents.opencode(), Model.Protocol.CHAT_COMPLETIONS, "vendor/model:7b", "bash", "command"),
                Arguments.of(Agents.opencode(), Model.Protocol.MESSAGES, "claude-opus-5-6", "bash", "command"));
    }

    @Test
    void editsAFileThroughTheGateway() {
        RunResult result = host.run(
                agent,
                INSTRUCTION,
                request -> request.allow("**").check("git", "diff", "--check"),
                shell.apply(EDIT),
                Reply.text("The note is new."));

        assertThat(result.reason()).as(result.toJson()).contains(RunReason.VERIFIED);
        assertThat(result.changedFiles()).containsExactly("note.txt");
        assertThat(result.patch()).endsWith("-old\n+new\n");
        assertThat(result.answer()).isEqualTo("The note is new.");
        assertThat(result.usage().modelRequests()).isEqualTo(2);
        assertThat(host.model.requests().get(0).body().contains(INSTRUCTION)).isTrue();
        assertThat(host.model.requests().get(0).path()).startsWith(path);
        assertThat(host.progress).isNotEmpty();
        assertThat(host.events)
                .extracting(RunEvent::type)
                .doesNotContain(RunEvent.MODEL_REFUSED, RunEvent.EGRESS_DENIED);
    }

    /** The proxy's variables must reach the program's commands, and must not lead its own calls astray. */
    @Test
    void itsCommandsUseTheEnvironmentsRoutes() throws IOException {
        HttpServer files = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        files.createContext("/note", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("fetched\n".getBytes(UTF_8));
            }
        });
        files.start();
        try {
            String base = "http://127.0.0.1:" + files.getAddress().getPort();
            host.egress = Egress.none().withRoute(Route.generic("files", base));

            RunResult result = host.run(agent, shell.apply(FETCH), AgentFixture.DONE);

            assertThat(result.reason()).as(result.toJson()).contains(RunReason.UNCHECKED);
            assertThat(result.patch()).as(host.toolResults().toString()).endsWith("-old\n+fetched\n");
            assertThat(host.events)
                    .filteredOn(event -> event.type().equals(RunEvent.EGRESS_DENIED))
                    .extracting(RunEvent::message)
                    .isEmpty();
        } finally {
            files.stop(0);
        }
    }

    @Test
    void stopsByItselfOnASpentBudget() {
        host.model.otherwise(shell.apply(EDIT));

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
