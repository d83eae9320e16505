package dev.rivumi.it.microvm;

import static dev.rivumi.it.BackendScenarios.AGENT_INSIDE;
import static dev.rivumi.it.BackendScenarios.FIXED_SUM;
import static dev.rivumi.it.BackendScenarios.assertSumFixed;
import static dev.rivumi.it.BackendScenarios.fixSumAfter;
import static dev.rivumi.it.BackendScenarios.runOnBrokenSum;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.agent.Agents;
import dev.rivumi.agent.Placement;
import dev.rivumi.gateway.Model;
import dev.rivumi.it.ForwardingProvider;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.ManagedSandbox;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.PortForward;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole runs in the machines of scripts/suites/microvm, with only the model scripted. */
@Tag("microvm")
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class MicrovmRunTest {
    private final String key = "sk-" + UUID.randomUUID();

    @AutoClose
    final ScriptedModel model = ScriptedModel.start().requireKey(key);

    @TempDir
    Path state;

    @ParameterizedTest
    @ValueSource(strings = {"qemu", "firecracker"})
    void theBundledAgentFixesATestFromBesideTheMachine(String backend) {
        fixSumAfter("python3 -c 'from src.calc import add; print(\"sum\", add(1, 2))'", model);

        RunResult result = run(backend, Agents.bundled().withPlacement(Placement.BESIDE));

        assertVerified(result);
        assertThat(model.requests().get(1).toolResults().get(0)).contains("sum -1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"qemu", "firecracker"})
    void anAgentInsideReachesTheModelThroughTheTunnel(String backend) {
        model.enqueue(Reply.text(FIXED_SUM));

        assertVerified(run(backend, Agent.command("python3", "-c", AGENT_INSIDE)));
    }

    @Test
    void aFolderGoesInAsATreeAndItsChangesComeOut(@TempDir Path project) throws IOException {
        byte[] large = new byte[5 << 20];
        new Random(1).nextBytes(large);
        Files.write(project.resolve("large.bin"), large);
        Files.createSymbolicLink(project.resolve("link"), Path.of("large.bin"));
        for (int i = 0; i < 300; i++) {
            Files.writeString(
                    Files.createDirectories(project.resolve("src/" + i % 10)).resolve(i + ".txt"), i + "\n");
        }
        Agent agent = Agent.command("sh", "-c", "tail -c 1000 link >src/end.bin; rm src/0/0.txt; chmod +x src/1/1.txt");

        try (SandboxProvider provider = provider("qemu", Map.of());
                Rivumi rivumi = rivumi(provider)
                        .agent(agent)
                        .policy(RequestPolicy.builder()
                                .allowCheck("sh", "-e", "hidden.sh")
                                .build())
                        .build()) {
            RunResult result = rivumi.run(rivumi.request("Change the files.")
                    .directory(project)
                    .hiddenFile("hidden.sh", """
                            tail -c 1000 large.bin | cmp - src/end.bin
                            test -x src/1/1.txt
                            test $(find src -name '*.txt' | wc -l) = 299
                            """)
                    .allow("src/**")
                    .check("sh", "-e", "hidden.sh")
                    .build());

            assertThat(result.reason()).as(result.toJson()).contains(RunReason.VERIFIED);
            assertThat(result.changedFiles()).containsExactlyInAnyOrder("src/0/0.txt", "src/1/1.txt", "src/end.bin");
        }
        assertThat(state).isEmptyDirectory();
    }

    @Test
    void aLiveSandboxServesAPageDrivesAShellAndIsResumed(@TempDir Path saved) throws Exception {
        SandboxOptions chat = SandboxOptions.defaults().withKey("chat");
        try (SandboxProvider provider = provider("qemu", Map.of());
                Rivumi rivumi = rivumi(provider).stateFolder(saved).build()) {
            try (ManagedSandbox sandbox = rivumi.openSandbox(chat)) {
                RunningCommand shell = sandbox.start(Command.of("sh", "-i").withTerminal(80, 24));
                shell.stdin().write("test -t 0 && stty size >page; exit 7\n".getBytes(UTF_8));
                assertThat(shell.result().get().exitCode()).isEqualTo(7);

                RunningCommand server =
                        sandbox.start(Command.of("python3", "-m", "http.server", "--bind", "127.0.0.1", "8000"));
                sandbox.connect(8000, Duration.ofMinutes(2)).close();
                try (PortForward forward = PortForward.open(sandbox, 8000);
                        InputStream page = URI.create(
                                        "http://127.0.0.1:" + forward.address().getPort() + "/page")
                                .toURL()
                                .openConnection(Proxy.NO_PROXY)
                                .getInputStream()) {
                    assertThat(page).hasContent("24 80\n");
                }
                server.interrupt();
                assertThat(server.result().get().exitCode()).isZero();
                sandbox.suspend();
            }
            try (ManagedSandbox sandbox = rivumi.openSandbox(chat)) {
                assertThat(sandbox.resumed()).isTrue();
                assertThat(sandbox.read("page", 100)).asString().isEqualTo("24 80\n");
            }
        }
        assertThat(state).isEmptyDirectory();
    }

    @Test
    void aPanicEndsTheRunWithTheConsolesLastLines() {
        SandboxProvider panicking = provider("qemu", Map.of("kernel-arguments", "rdinit=/none"));
        // Its own probe would see the panic too, and no run would start.
        SandboxProvider seeminglyWell = new ForwardingProvider(panicking) {
            @Override
            public Probe probe() {
                return Probe.usable(EnumSet.allOf(Protection.class));
            }
        };

        RunResult result = run(seeminglyWell, Agent.command("true"));

        assertThat(result.reason()).as(result.toJson()).contains(RunReason.SANDBOX_FAILED);
        assertThat(result.toJson()).contains("Kernel panic - not syncing: VFS: Unable to mount root");
        assertThat(state).isEmptyDirectory();
    }

    private void assertVerified(RunResult result) {
        assertSumFixed(result);
        assertThat(result.imageDigest().orElseThrow()).matches("sha256:[0-9a-f]{64}");
        assertThat(state).isEmptyDirectory();
    }

    private RunResult run(String backend, Agent agent) {
        return run(provider(backend, Map.of()), agent);
    }

    private SandboxProvider provider(String backend, Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(more);
        settings.putAll(Map.of("image", property("image"), "state", state.toString(), "timeout", "240"));
        settings.putAll(
                backend.equals("qemu") ? Map.of("emulate", "true") : Map.of("firecracker", property("firecracker")));
        if (backend.equals("firecracker") && !property("jailer").isEmpty()) {
            settings.put("jailer", property("jailer"));
        }
        return SandboxProviders.load(backend, settings);
    }

    private Rivumi.Builder rivumi(SandboxProvider provider) {
        SandboxSpec small = SandboxSpec.builder().memoryBytes(256 << 20).cpus(1).build();
        return Rivumi.builder()
                .backend(provider)
                .environment(Environment.builder().sandbox(small).build())
                .model(Model.openAi(key, "scripted").withBaseUrl(model.baseUrl().toString()));
    }

    private RunResult run(SandboxProvider provider, Agent agent) {
        try (provider) {
            return runOnBrokenSum(rivumi(provider).agent(agent), "python3", "-m", "unittest", "discover");
        }
    }

    private static String property(String name) {
        return Objects.requireNonNull(
                System.getProperty("rivumi.microvm." + name), "Run this with scripts/test microvm.");
    }
}
