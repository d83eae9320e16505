package dev.rivumi.it.kubernetes;

import static dev.rivumi.it.BackendScenarios.assertSumFixed;
import static dev.rivumi.it.BackendScenarios.fixSumAfter;
import static dev.rivumi.it.BackendScenarios.runOnBrokenSum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.agent.Agents;
import dev.rivumi.gateway.Model;
import dev.rivumi.it.BackendScenarios;
import dev.rivumi.it.projects.MavenSample;
import dev.rivumi.it.projects.PrivateRepository;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole runs on a real cluster, with only the model scripted. */
@Tag("kubernetes")
@Timeout(900)
class KubernetesRunTest {
    private static final String COUNT_JVMS = "echo jvms=$(cat /proc/[0-9]*/comm | grep -cx java)";

    @AutoClose
    final ScriptedModel model = ScriptedModel.start();

    private final BackendScenarios scenarios = new BackendScenarios(() -> host("loopback", "refuse"));

    @ParameterizedTest
    @CsvSource({"assigned, refuse, jvms=1", "open, deny-ip, jvms=0"})
    void theBundledAgentFixesATestFromInsideOrWithoutIpSocketsFromBeside(
            String namespace, String openNetwork, String jvms) {
        fixSumAfter("python3 -m pytest -q; " + COUNT_JVMS, model);

        RunResult result = runOnBrokenSum(host(namespace, openNetwork));

        assertSumFixed(result);
        assertThat(model.requests().get(1).toolResults().get(0)).contains("1 failed", jvms);
        assertThat(result.protections()).contains("egress_denied");
        assertThat(result.imageDigest().orElseThrow()).matches("sha256:[0-9a-f]{64}");
        assertThat(Cluster.pods(namespace)).isEmpty();
    }

    @Test
    void aHostDoesNotStartOnANetworkThatEnforcesNothing() {
        assertThatThrownBy(() -> host("open", "refuse").build().close())
                .hasMessageContainingAll("requires egress_denied", "reached a canary pod", "network-policy.yaml");
        assertThat(Cluster.pods("open")).isEmpty();
    }

    @Test
    void anAgentThatPassesTheMemoryLimitEndsAsOutOfMemory() {
        scenarios.anAgentThatPassesTheMemoryLimitEndsAsOutOfMemory();
    }

    @Test
    void aTreeGoesInAndItsChangesComeOut(@TempDir Path project) throws IOException {
        scenarios.aTreeGoesInAndItsChangesComeOut(project);
    }

    @Test
    void aConversationOutlivesItsHost(@TempDir Path state) {
        scenarios.aConversationOutlivesItsHost(state);
    }

    /** An image that was pulled has a digest of its registry's, and one that was loaded has only an id. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTagThatMovesDuringARunChangesNothing(boolean asIfPulled) {
        String tag = "localhost/moving:1";
        String pulled = "localhost/moving@sha256:" + "1".repeat(64);
        Cluster.images("tag", "--force", Cluster.SETTINGS.get("image"), tag);
        if (asIfPulled) {
            Cluster.images("tag", tag, pulled);
        }
        try {
            scenarios.aTagThatMovesDuringARunChangesNothing(
                    tag, () -> Cluster.images("tag", "--force", "localhost/pause:test", tag));
        } finally {
            Cluster.images("remove", tag, pulled);
        }
    }

    @Test
    void aMavenProjectIsFixedThroughAPackageRouteUnderAUidThatThePlatformAssigns() throws IOException {
        model.otherwise(MavenSample.fix(MavenSample.BROKEN_FILE));
        try (PrivateRepository repository = MavenSample.repository();
                Rivumi rivumi = host("assigned", "refuse")
                        .environment(MavenSample.environment(repository).build())
                        .build()) {
            RunResult result = rivumi.run(MavenSample.request(rivumi));

            assertThat(result.reason()).as(result.toJson()).contains(RunReason.VERIFIED);
            assertThat(result.checks().get(0).output()).contains("Tests run: 1, Failures: 0");
            assertThat(repository.takeRequests()).anyMatch(path -> path.matches(".*/junit-jupiter-api-.*\\.jar"));
        }
    }

    private Rivumi.Builder host(String namespace, String openNetwork) {
        Map<String, String> settings = Cluster.settings(namespace);
        settings.put("open-network", openNetwork);
        return Rivumi.builder()
                .backend("kubernetes", settings)
                .model(Model.openAi("made-up-key", "scripted")
                        .withBaseUrl(model.baseUrl().toString()))
                .agent(Agents.bundled());
    }
}
