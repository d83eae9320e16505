package dev.rivumi.it.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** This JVM and another share one PostgreSQL and one cluster. */
@Tag("kubernetes")
class TwoHostsTest {
    private static final String NAMESPACE = "loopback";

    private final CompletableFuture<String> ownSandbox = new CompletableFuture<>();
    private final CompletableFuture<Boolean> mayFinish = new CompletableFuture<>();

    @Test
    @Timeout(900)
    void aKilledHostsPodEndsByItselfAndIsRemovedWhileTheOtherHostCarriesOn(@TempDir Path folder) throws Exception {
        try (ScriptedModel model = ScriptedModel.start();
                HikariDataSource database = DoomedHost.database()) {
            Process doomed = startDoomedHost(folder, model);
            try {
                String report = doomed.inputReader(UTF_8).readLine();
                assertThat(report)
                        .as(Files.readString(folder.resolve("stderr")))
                        .isNotNull();
                String[] ids = report.split(" ", -1);
                try (Rivumi survivor = DoomedHost.builder(
                                Cluster.settings(NAMESPACE),
                                database,
                                model.baseUrl().toString())
                        .agent(this::waitAndWrite)
                        .build()) {
                    RunHandle own = survivor.submit(survivor.request("Write.")
                            .file("a.txt", "a\n")
                            .allow("a.txt")
                            .build());
                    String ownPod = "rivumi-sandbox-" + ownSandbox.get(5, TimeUnit.MINUTES);
                    String doomedPod = "rivumi-sandbox-" + ids[1];
                    assertThat(phases()).isEqualTo(Map.of(ownPod, "Running", doomedPod, "Running"));

                    doomed.destroyForcibly();

                    // The lease has yet to run out, so nothing has asked for this.
                    patiently().until(() -> "Succeeded".equals(phases().get(doomedPod)));
                    assertThat(survivor.find(ids[0])
                                    .orElseThrow()
                                    .current()
                                    .status()
                                    .isTerminal())
                            .isFalse();
                    assertThat(survivor.find(ids[0]).orElseThrow().await().reason())
                            .contains(RunReason.HOST_LOST);
                    patiently().until(() -> phases().equals(Map.of(ownPod, "Running")));
                    mayFinish.complete(true);
                    assertThat(own.await().patch()).contains("+alive");
                    assertThat(phases()).isEmpty();
                }
            } finally {
                doomed.destroyForcibly();
            }
        }
    }

    private AgentOutcome waitAndWrite(AgentContext context) {
        ownSandbox.complete(context.sandbox().id());
        mayFinish.orTimeout(5, TimeUnit.MINUTES).join();
        return AgentOutcome.of(context.runInside(Command.of("sh", "-c", "echo alive >a.txt")));
    }

    private static Process startDoomedHost(Path folder, ScriptedModel model) throws IOException {
        ProcessBuilder host = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + folder,
                "-Duser.home=" + folder,
                "-Dkubernetes.auth.tryServiceAccount=false",
                "-cp",
                System.getProperty("java.class.path"),
                DoomedHost.class.getName(),
                model.baseUrl().toString());
        host.environment().keySet().retainAll(Set.of("RIVUMI_TEST_JDBC"));
        host.environment().put("KUBECONFIG", Cluster.file(NAMESPACE));
        return host.redirectError(folder.resolve("stderr").toFile()).start();
    }

    private static Map<String, String> phases() {
        return Cluster.pods(NAMESPACE).stream()
                .collect(Collectors.toMap(
                        pod -> pod.getMetadata().getName(),
                        pod -> pod.getStatus().getPhase()));
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(3)).pollInterval(Duration.ofMillis(500));
    }
}
