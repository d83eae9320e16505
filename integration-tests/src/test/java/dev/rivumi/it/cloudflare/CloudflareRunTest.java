package dev.rivumi.it.cloudflare;

import static dev.rivumi.it.BackendScenarios.AGENT_INSIDE;
import static dev.rivumi.it.BackendScenarios.FIXED_SUM;
import static dev.rivumi.it.BackendScenarios.assertSumFixed;
import static dev.rivumi.it.BackendScenarios.runOnBrokenSum;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rivumi.agent.Agents;
import dev.rivumi.gateway.Model;
import dev.rivumi.it.BackendScenarios;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.ManagedSandbox;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.runtime.Setup;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Whole runs through the Worker, on the workerd that scripts/suites/cloudflare starts. */
@Tag("cloudflare")
class CloudflareRunTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String key = "sk-" + UUID.randomUUID();
    private JsonNode standIn;

    @AutoClose
    private final ScriptedModel model = ScriptedModel.start().requireKey(key);

    @BeforeEach
    void findStandIn() throws IOException {
        String file = Objects.requireNonNull(System.getProperty("rivumi.standIn"), "Run: scripts/test cloudflare");
        standIn = JSON.readTree(Path.of(file).toFile());
    }

    @Test
    void theBundledAgentWorksBesideTheSandboxWithNoInboundConnection() throws IOException {
        model.enqueue(
                Reply.toolCall("write_file", Map.of("path", "src/calc.py", "content", FIXED_SUM))
                        .andToolCall("run_command", Map.of("command", "echo secrets=[$(ls /run/rivumi)]")),
                Reply.text("Fixed."));
        JsonNode before = platform(null);

        RunResult result = runOnBrokenSum(host("plain", Map.of()).agent(Agents.bundled()));

        assertSumFixed(result);
        assertThat(model.requests().get(1).toolResults()).anyMatch(output -> output.contains("secrets=[]"));
        JsonNode after = platform(null);
        assertThat(after.get("internet")).isEqualTo(before.get("internet"));
        assertThat(after.get("starts"))
                .hasSizeGreaterThanOrEqualTo(before.get("starts").size() + 2);
        try (SandboxProvider provider = SandboxProviders.load("cloudflare", settings("plain"))) {
            assertThat(provider.list(Map.of())).hasValue(List.of());
        }
    }

    @Test
    void anAgentInsideReachesAPublishedGatewayWithOnlyItsTokenFile() throws IOException {
        model.enqueue(Reply.text(FIXED_SUM));
        InetSocketAddress address = freeAddress();
        platform(Map.of("gatewayPort", address.getPort()));
        String gatewayUrl = standIn.get("gatewayUrl").asText();
        AtomicReference<String> token = new AtomicReference<>();
        Agent agent = context -> {
            token.set(context.token());
            return Agent.command("python3", "-c", AGENT_INSIDE).run(context);
        };

        RunResult result = runOnBrokenSum(host("gateway", Map.of("gateway-url", gatewayUrl))
                .gatewayAddress(address)
                .agent(agent));

        assertSumFixed(result);
        assertThat(platform(null).get("internet").valueStream().map(JsonNode::asText))
                .endsWith(gatewayUrl + "/chat/completions");
        assertThat(result.answer())
                .contains("} False [", "'token'")
                .doesNotContain(key, standIn.get("apiKey").asText());
        Path log = Path.of(System.getProperty("rivumi.root"), "backends/cloudflare/target/stand-in.log");
        String logged = Files.readString(log);
        assertThat(logged).doesNotContain(token.get(), key);
    }

    @Test
    void aSetUpsTreeReachesTheAgentAndTheChecksAndASnapshotUndoesAnEdit() {
        new BackendScenarios(() -> host("plain", Map.of()))
                .aSetUpReachesTheAgentAndTheChecksAndASnapshotUndoesAnEdit(Environment.builder()
                        .setup(Setup.of(
                                "sh", "-ec", "echo installed >library; head -c 9000000 /dev/urandom >~/large")));
    }

    @Test
    void aConversationsFilesOutliveItsContainer() {
        SandboxOptions chat = SandboxOptions.defaults().withKey("conversation");
        try (Rivumi rivumi = host("plain", Map.of()).agent(Agents.bundled()).build()) {
            ManagedSandbox first = rivumi.openSandbox(chat);
            first.run(Command.of("sh", "-c", "echo 41 >answer"));
            first.suspend();

            try (ManagedSandbox second = rivumi.openSandbox(chat)) {
                assertThat(second.id()).isNotEqualTo(first.id());
                assertThat(second.run(Command.of("cat", "answer")).stdout().text())
                        .isEqualTo("41\n");
            }
        }
    }

    private Map<String, String> settings(String deployment) {
        return Map.of(
                "url",
                standIn.get(deployment).asText(),
                "api-key",
                standIn.get("apiKey").asText());
    }

    private Rivumi.Builder host(String deployment, Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(settings(deployment));
        settings.putAll(more);
        return Rivumi.builder()
                .backend("cloudflare", settings)
                .model(Model.openAi(key, "pinned").withBaseUrl(model.baseUrl().toString()));
    }

    private JsonNode platform(Object switches) throws IOException {
        Request request = new Request.Builder()
                .url(standIn.get("platform").asText())
                .method(
                        switches == null ? "GET" : "PUT",
                        switches == null ? null : RequestBody.create(JSON.writeValueAsBytes(switches), null))
                .build();
        try (Response response = new OkHttpClient().newCall(request).execute()) {
            return JSON.readTree(response.body().bytes());
        }
    }

    private static InetSocketAddress freeAddress() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new InetSocketAddress(InetAddress.getLoopbackAddress(), socket.getLocalPort());
        }
    }
}
