package dev.rivumi.sandbox.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.backend.Deadline;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every kubeconfig here is the test's own, and names a listener of its own. */
class ConfigurationTest {
    private static final String KUBECONFIG = """
            apiVersion: v1
            kind: Config
            current-context: first
            clusters: [{name: test, cluster: {server: "http://127.0.0.1:%d"}}]
            contexts:
              - {name: first, context: {cluster: test, user: test, namespace: one}}
              - {name: second, context: {cluster: test, user: test, namespace: two}}
              - {name: bare, context: {cluster: test, user: test}}
            users: [{name: test, user: {token: made-up-token}}]
            """;

    @TempDir
    Path folder;

    @AutoClose
    ServerSocket server;

    private Path file;

    @BeforeEach
    void writeKubeconfig() throws IOException {
        server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        file = Files.writeString(folder.resolve("config"), KUBECONFIG.formatted(server.getLocalPort()));
    }

    @Test
    void withoutAnImageTheProbeIsUnusableAndSendsNothing() throws IOException {
        Probe probe = probe(Map.of("kubeconfig", file.toString()));

        assertThat(probe.isUsable()).isFalse();
        assertThat(probe.remedy()).contains("'image'");
        server.setSoTimeout(1);
        assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
    }

    @Test
    void aClusterThatIsDownIsUnusable() throws IOException {
        server.close();

        assertThat(probe(Map.of("kubeconfig", file.toString(), "image", "any")).toString())
                .contains("unusable", "could not be asked", "Connection refused")
                .doesNotContain("made-up-token");
    }

    @Test
    void aProxysNotFoundDoesNotConfirmADestruction() throws IOException {
        try (MockWebServer proxy = new MockWebServer()) {
            proxy.enqueue(new MockResponse.Builder()
                    .code(404)
                    .body("default backend - 404")
                    .build());
            proxy.start(InetAddress.getLoopbackAddress(), 0);
            Files.writeString(file, KUBECONFIG.formatted(proxy.getPort()));

            try (SandboxProvider reaper = SandboxProviders.load("kubernetes", Map.of("kubeconfig", file.toString()))) {
                assertThatThrownBy(() -> reaper.destroy("one")).hasMessageContaining("refused to describe a pod");
            }
        }
    }

    @Test
    void aPodWhoseCreationIsInterruptedDoesNotAppearAfterItsRemoval() throws Exception {
        Thread creator = Thread.currentThread();
        CountDownLatch listed = new CountDownLatch(1);
        CompletableFuture<Void> admitted = new CompletableFuture<>();
        List<String> pods = new CopyOnWriteArrayList<>();
        try (MockWebServer api = new MockWebServer()) {
            api.setDispatcher(new Dispatcher() {
                @Override
                public MockResponse dispatch(RecordedRequest request) throws InterruptedException {
                    String answer = "{\"kind\": \"PodList\", \"items\": " + pods + "}";
                    if (request.getMethod().equals("POST")) {
                        creator.interrupt();
                        // A slow admission webhook, which a hasty removal overtakes.
                        var unused = listed.await(1, TimeUnit.SECONDS);
                        answer = request.getBody().utf8();
                        pods.add(answer);
                        admitted.complete(null);
                    } else if (request.getMethod().equals("DELETE")) {
                        answer = pods.remove(0);
                    } else {
                        listed.countDown();
                    }
                    return new MockResponse.Builder().body(answer).build();
                }
            });
            api.start(InetAddress.getLoopbackAddress(), 0);
            Files.writeString(file, KUBECONFIG.formatted(api.getPort()));
            KubernetesSettings settings = KubernetesSettings.parse(Map.of("kubeconfig", file.toString()));
            Pod asked = new PodPolicy(settings, "guest")
                    .sandbox(SandboxSpec.builder().build(), "image");

            try (Cluster cluster = Cluster.find(settings);
                    CreatedPod pod = new CreatedPod(cluster, settings, asked)) {
                assertThatThrownBy(
                                () -> pod.create(UnaryOperator.identity()).awaitRunning(Deadline.after(Duration.ZERO)))
                        .hasFieldOrPropertyWithValue("kind", SandboxException.Kind.INTERRUPTED);
            }

            assertThat(Thread.interrupted()).isTrue();
            admitted.join();
            assertThat(pods).isEmpty();
        }
    }

    @Test
    void theNamespaceComesFromTheSettingOrElseTheContext() {
        assertThat(namespace(Map.of())).isEqualTo("one");
        assertThat(namespace(Map.of("context", "second"))).isEqualTo("two");
        assertThat(namespace(Map.of("namespace", "three"))).isEqualTo("three");
        assertThatThrownBy(() -> namespace(Map.of("context", "bare"))).hasMessageContaining("'namespace' setting");
    }

    @Test
    void aMisspeltContextIsNotReplacedByTheCurrentOne() {
        assertThatThrownBy(() -> namespace(Map.of("context", "secnod"))).hasMessageContaining("no context 'secnod'");
    }

    @Test
    void aKubeconfigSavedOnWindowsIsRead() throws IOException {
        Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"));

        assertThat(namespace(Map.of())).isEqualTo("one");
    }

    @Test
    void aKubeconfigThatNamesNoClusterIsRefusedWithoutBeingQuoted() throws IOException {
        Files.writeString(file, "apiVersion: v1\nkind: Config\n");
        assertThatThrownBy(() -> namespace(Map.of("namespace", "one")))
                .hasMessageContaining("No cluster is configured");

        Files.writeString(file, "users: [{token: made-up-token");
        assertThatThrownBy(() -> namespace(Map.of()))
                .hasMessageContaining("cannot be read")
                .hasMessageNotContaining("made-up-token");

        Files.delete(file);
        assertThatThrownBy(() -> namespace(Map.of())).hasMessageContaining("There is no kubeconfig at");
    }

    @ParameterizedTest
    @CsvSource({
        "imgae,x",
        "image,a b",
        "namespace,a/b",
        "pull,yes",
        "uid,0",
        "architecture,x86",
        "open-network,allow",
        "timeout,0",
        "start-timeout,1m"
    })
    void aBadSettingIsNamed(String name, String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KubernetesSettings.parse(Map.of(name, value)))
                .withMessageContaining("'" + name + "'");
    }

    private String namespace(Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(more);
        settings.put("kubeconfig", file.toString());
        try (Cluster cluster = Cluster.find(KubernetesSettings.parse(settings))) {
            return cluster.namespace();
        }
    }

    private static Probe probe(Map<String, String> settings) {
        try (SandboxProvider provider = SandboxProviders.load("kubernetes", settings)) {
            return provider.probe();
        }
    }
}
