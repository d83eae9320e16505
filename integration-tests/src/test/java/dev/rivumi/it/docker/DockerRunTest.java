package dev.rivumi.it.docker;

import static dev.rivumi.it.BackendScenarios.AGENT_INSIDE;
import static dev.rivumi.it.BackendScenarios.FIXED_SUM;
import static dev.rivumi.it.BackendScenarios.assertSumFixed;
import static dev.rivumi.it.BackendScenarios.fixSumAfter;
import static dev.rivumi.it.BackendScenarios.runOnBrokenSum;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rivumi.agent.Agents;
import dev.rivumi.agent.Placement;
import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.Route;
import dev.rivumi.it.BackendScenarios;
import dev.rivumi.it.projects.PrivateRepository;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Setup;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whole runs on the private engine of scripts/suites/docker, with only the model scripted. */
@Tag("docker")
class DockerRunTest {
    private static final String IMAGE = System.getProperty("rivumi.docker.image");
    private static final boolean GVISOR = "gvisor".equals(System.getProperty("rivumi.docker.engine"));

    private final String key = "sk-" + UUID.randomUUID();

    @AutoClose
    final ScriptedModel model = ScriptedModel.start().requireKey(key);

    @AutoClose
    final SandboxProvider provider = SandboxProviders.load("docker", settings());

    private final BackendScenarios scenarios = new BackendScenarios(this::host);

    @ParameterizedTest
    @EnumSource(names = {"AUTOMATIC", "BESIDE"})
    void theBundledAgentFixesATest(Placement placement) {
        fixSumAfter("python3 -m pytest -q; cat /proc/[0-9]*/comm | grep -cx java | sed s/^/jvms=/", model);

        RunResult result = runOnBrokenSum(host().agent(Agents.bundled().withPlacement(placement)));

        assertSumFixed(result);
        boolean inside = placement != Placement.BESIDE && result.protections().contains("landlock");
        assertThat(model.requests().get(1).toolResults().get(0)).contains("1 failed", inside ? "jvms=1" : "jvms=0");
        assertThat(result.imageDigest().orElseThrow()).matches("sha256:[0-9a-f]{64}");
        assertThat(provider.list(Map.of())).contains(List.of());
    }

    @Test
    void anAgentWithNoNetworkReachesTheGatewayAndNeverHoldsTheKey() {
        model.enqueue(Reply.text(FIXED_SUM));

        RunResult result = runOnBrokenSum(host().agent(Agent.command("python3", "-c", AGENT_INSIDE)));

        assertSumFixed(result);
        assertThat(result.agent().orElseThrow().stdout())
                .doesNotContain(HexFormat.of().formatHex(key.getBytes(UTF_8)));
    }

    @Test
    void anAgentThatPassesTheMemoryLimitEndsAsOutOfMemory() {
        scenarios.anAgentThatPassesTheMemoryLimitEndsAsOutOfMemory();
        assertThat(provider.list(Map.of())).contains(List.of());
    }

    @Test
    void routesSetUpPoolsAndSnapshotsWorkAsOnTheLocalBackend(@TempDir Path served) throws IOException {
        Files.writeString(served.resolve("library"), "installed\n");
        String install = """
                import os, urllib.request
                urllib.request.urlretrieve('http://127.0.0.2/routes/files/library', 'library')
                open(os.path.expanduser('~/large'), 'wb').write(bytes(9_000_000))
                """;
        try (PrivateRepository repository = new PrivateRepository(served)) {
            scenarios.aSetUpReachesTheAgentAndTheChecksAndASnapshotUndoesAnEdit(Environment.builder()
                    .egress(Egress.none()
                            .withRoute(repository.authenticated(Route.generic("files", repository.url("")))))
                    .setup(Setup.of("python3", "-c", install))
                    .warmSandboxes(1));
            assertThat(repository.takeRequests()).containsExactly("library");
        }
        assertThat(provider.list(Map.of())).contains(List.of());
    }

    @Test
    void theManualsExampleRunsACommand() {
        Map<String, String> settings = settings();
        settings.put("image", IMAGE);
        // snippet open
        try (Rivumi rivumi = Rivumi.builder().backend("docker", settings).build();
                Sandbox sandbox = rivumi.openSandbox()) {
            String answer = sandbox.run(Command.of("python3", "-c", "print(6 * 7)"))
                    .stdout()
                    .text();
            assertThat(answer).isEqualTo("42\n");
        }
        // end snippet
    }

    @Test
    void aTreeGoesInAndItsChangesComeOut(@TempDir Path project) throws IOException {
        scenarios.aTreeGoesInAndItsChangesComeOut(project);
    }

    @Test
    void aConversationOutlivesItsHost(@TempDir Path state) {
        scenarios.aConversationOutlivesItsHost(state);
    }

    @Test
    void aTagThatMovesDuringARunChangesNothing() {
        String client = System.getProperty("rivumi.docker.client");
        String host = "--host=" + settings().get("host");
        String tag = "localhost/moving:1";
        BackendScenarios.run(client, host, "tag", IMAGE, tag);

        scenarios.aTagThatMovesDuringARunChangesNothing(
                tag,
                () -> BackendScenarios.run(
                        "sh", "-c", "tar -cT /dev/null | \"$@\"", "sh", client, host, "import", "-", tag));
    }

    @Test
    void aKilledHostLeavesNoContainer() throws IOException {
        Map<String, String> labels = Map.of("host", UUID.randomUUID().toString());
        List<String> argv = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                DoomedHost.class.getName(),
                IMAGE,
                labels.get("host")));
        settings().forEach((name, value) -> argv.addAll(List.of(name, value)));
        Process host = new ProcessBuilder(argv).redirectErrorStream(true).start();
        try {
            assertThat(host.inputReader().readLine()).isEqualTo("busy");
            assertThat(provider.list(labels).orElseThrow()).hasSize(2);
        } finally {
            host.destroyForcibly();
        }

        // Nothing reaps here: the containers end by themselves.
        await().atMost(Duration.ofMinutes(2))
                .until(() -> provider.list(labels).orElseThrow().isEmpty());
    }

    private Rivumi.Builder host() {
        Map<String, String> settings = settings();
        settings.put("image", IMAGE);
        return Rivumi.builder()
                .backend("docker", settings)
                .model(Model.openAi(key, "scripted").withBaseUrl(model.baseUrl().toString()));
    }

    private static Map<String, String> settings() {
        String host =
                Objects.requireNonNull(System.getProperty("rivumi.docker.host"), "Run this with scripts/test docker.");
        Map<String, String> settings = new HashMap<>(Map.of("host", host, "timeout", "120"));
        if (GVISOR) {
            settings.put("runtime", "runsc");
        }
        return settings;
    }
}
