package dev.rivumi.it.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rivumi.agent.Agents;
import dev.rivumi.agent.Placement;
import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.Route;
import dev.rivumi.it.live.ContainerScenarios;
import dev.rivumi.it.projects.PrivateRepository;
import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Setup;
import dev.rivumi.runtime.Snapshot;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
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

    private final ContainerScenarios scenarios = new ContainerScenarios(() -> {
        Map<String, String> settings = settings();
        settings.put("image", IMAGE);
        return Rivumi.builder()
                .backend("docker", settings)
                .model(Model.openAi(key, "scripted").withBaseUrl(model.baseUrl().toString()));
    });

    @ParameterizedTest
    @EnumSource(names = {"AUTOMATIC", "BESIDE"})
    void theBundledAgentFixesATest(Placement placement) {
        model.enqueue(
                        Reply.toolCall(
                                "run_command",
                                Map.of(
                                        "command",
                                        "python3 -m pytest -q; cat /proc/[0-9]*/comm | grep -cx java | sed s/^/jvms=/")),
                        Reply.toolCall(
                                "replace_text",
                                Map.of("path", "src/calc.py", "old_text", "a - b", "new_text", "a + b")))
                .otherwise(Reply.text("Fixed the sign."));

        RunResult result = run(Agents.bundled().withPlacement(placement), SandboxSpec.builder());

        assertThat(result.reason()).as(result.toJson()).contains(RunReason.VERIFIED);
        assertThat(result.patch()).contains("-    return a - b\n+    return a + b\n");
        boolean inside = placement != Placement.BESIDE && result.protections().contains("landlock");
        assertThat(model.requests().get(1).toolResults().get(0)).contains("1 failed", inside ? "jvms=1" : "jvms=0");
        assertThat(result.imageDigest().orElseThrow()).matches("sha256:[0-9a-f]{64}");
        assertThat(result.cleanup()).isEqualTo(new Cleanup(true, true));
        assertThat(provider.list(Map.of())).contains(List.of());
    }

    @Test
    void anAgentWithNoNetworkReachesTheGatewayAndNeverHoldsTheKey() {
        model.enqueue(Reply.text("through the tunnel"));
        String script = """
                import json, os, urllib.request
                body = {'model': os.environ['RIVUMI_MODEL'], 'messages': [{'role': 'user', 'content': 'hi'}]}
                token = open(os.environ['RIVUMI_TOKEN_FILE']).read()
                print(urllib.request.urlopen(urllib.request.Request(
                    os.environ['RIVUMI_GATEWAY_URL'] + '/chat/completions', json.dumps(body).encode(),
                    {'Authorization': 'Bearer ' + token, 'Content-Type': 'application/json'})).read())
                print(json.dumps(dict(os.environ)).encode().hex(), token.encode().hex())
                """;

        RunResult result = run(Agent.command("python3", "-c", script), SandboxSpec.builder());

        assertThat(result.agent().orElseThrow().stdout())
                .as(result.toJson())
                .contains("through the tunnel")
                .doesNotContain(HexFormat.of().formatHex(key.getBytes(UTF_8)));
    }

    @Test
    void anAgentThatPassesTheMemoryLimitEndsAsOutOfMemory() {
        RunResult result = run(
                Agent.command("python3", "-c", "b'x' * (512 << 20)"),
                SandboxSpec.builder().memoryBytes(128 << 20));

        assertThat(result.reason()).as(result.toJson()).contains(RunReason.OUT_OF_MEMORY);
        assertThat(provider.list(Map.of())).contains(List.of());
    }

    @Test
    void routesSetUpPoolsAndSnapshotsWorkAsOnTheLocalBackend(@TempDir Path served) throws IOException {
        Files.writeString(served.resolve("library"), "fetched\n");
        String install = """
                import os, urllib.request
                urllib.request.urlretrieve('http://127.0.0.2/routes/files/library', 'library')
                open(os.path.expanduser('~/large'), 'wb').write(bytes(9_000_000))
                """;
        String[] look = {"sh", "-ec", "cat library; wc -c <~/large"};
        Agent agent = context -> {
            try (Snapshot snapshot = Snapshot.of(context.sandbox())) {
                context.sandbox().write(List.of(SandboxFile.of("library", "spoilt")));
                snapshot.restore(context.sandbox());
            }
            return AgentOutcome.of(context.sandbox().run(Command.of(look)));
        };
        try (PrivateRepository repository = new PrivateRepository(served)) {
            Environment.Builder environment = Environment.builder()
                    .sandbox(SandboxSpec.builder().image(IMAGE).build())
                    .egress(Egress.none()
                            .withRoute(repository.authenticated(Route.generic("files", repository.url("")))))
                    .setup(Setup.of("python3", "-c", install))
                    .allowCheck(look)
                    .warmSandboxes(1);
            try (Rivumi rivumi = host(agent, environment)) {
                RunResult result = rivumi.run(
                        rivumi.request("Look.").file("a", "a").check(look).build());

                assertThat(result.reason()).as(result.toJson()).contains(RunReason.VERIFIED);
                assertThat(List.of(
                                result.answer(), result.checks().get(0).output().strip()))
                        .containsOnly("fetched\n9000000");
            }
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
        ContainerScenarios.run(client, host, "tag", IMAGE, tag);

        scenarios.aTagThatMovesDuringARunChangesNothing(
                tag,
                () -> ContainerScenarios.run(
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

    private RunResult run(Agent agent, SandboxSpec.Builder sandbox) {
        try (Rivumi rivumi =
                host(agent, Environment.builder().sandbox(sandbox.image(IMAGE).build()))) {
            return rivumi.run(rivumi.request("Make the tests pass.")
                    .file("src/calc.py", "def add(a, b):\n    return a - b\n")
                    .file("test_calc.py", "from src.calc import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n")
                    .allow("src/**")
                    .check("git", "diff", "--check")
                    .check("python3", "-m", "pytest", "-q")
                    .build());
        }
    }

    private Rivumi host(Agent agent, Environment.Builder environment) {
        return Rivumi.builder()
                .backend("docker", settings())
                .environment(environment.build())
                .model(Model.openAi(key, "scripted").withBaseUrl(model.baseUrl().toString()))
                .agent(agent)
                .build();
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
