package dev.rivumi.sandbox.cloudflare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Each control runs the same probe in the same container, outside the wrapper. */
@Tag("cloudflare")
@ParameterizedClass
@ValueSource(strings = {"plain", "gateway"})
class ConfinementTest {
    /** Posts to a loopback port and a path, naming another host, and prints the status. */
    private static final String POST = """
            import http.client, sys
            connection = http.client.HTTPConnection('127.0.0.1', int(sys.argv[1]))
            connection.request('POST', sys.argv[2], '{}', {'Host': 'other.example.com'})
            print(connection.getresponse().status, end='')
            """;

    /** The port of the stand-in for workerd's sidecar, which shares the container's network. */
    private static final String SIDECAR_PORT = "39001";

    private static SandboxProvider provider;
    private static Sandbox sandbox;

    @Parameter
    String deployment;

    @BeforeParameterizedClassInvocation
    static void create(String deployment) {
        provider = StandIn.provider(
                deployment, deployment.equals("gateway") ? Map.of("gateway-url", StandIn.get("gatewayUrl")) : Map.of());
        sandbox = provider.create(SandboxSpec.builder().build());
    }

    @AfterParameterizedClassInvocation
    static void destroy() {
        StandIn.switches(Map.of());
        provider.close();
    }

    @Test
    void theContainerStartsWithoutInternetFromARecordedImage() throws IOException {
        String script = "import sys, urllib.request as r; print(r.urlopen(sys.argv[1]).read().decode())";
        String network = outside("python3 -c \"$0\" http://127.0.0.1:$1/egress", script, SIDECAR_PORT);

        assertThat(StandIn.JSON.readTree(network).at("/internet/enabled").asText())
                .isEqualTo("false");
        assertThat(sandbox.imageDigest().orElseThrow() + "\n")
                .isEqualTo(outside("cat /usr/local/lib/rivumi/base-digest"));
    }

    @Test
    void commandsHaveSharedMemoryAndDescriptorLinksThoughTheContainerHasNeither() {
        String probe = "echo a >/dev/shm/a && cat /dev/shm/a; cat <(echo b); echo end";

        assertThat(outside(probe)).isEqualTo("end\n");
        assertThat(inside(probe)).isEqualTo("a\nb\nend\n");
    }

    @Test
    void commandsReachNeitherTheContainersNetworkNorItsProcesses() {
        String probe = "python3 -c \"$0\" $1 /; grep -qa 'infinit[y]' /proc/[0-9]*/cmdline && echo ' seen'";

        assertThat(outside(probe, POST, SIDECAR_PORT)).isEqualTo("501 seen\n");
        assertThat(inside(probe, POST, SIDECAR_PORT)).isEmpty();
    }

    @Test
    void theTokenFileLiesOnlyInTheSandboxsMemory() {
        String token = UUID.randomUUID().toString();

        sandbox.write(List.of(SandboxFile.of(Sandbox.SECRETS + "/token", token).withMode(0600)));
        inside("echo $0 >/workspace/control", token);

        assertThat(inside("cd /run/rivumi; stat -c %a token; stat -f -c %T .; wc -c <token"))
                .isEqualTo("600\ntmpfs\n36\n");
        assertThat(outside("grep -rls $0 /tmp /run /home /workspace", token))
                .isEqualTo("/tmp/sandbox/workspace/control\n");
    }

    @Test
    void nothingButAPublishedGatewayCanBeReached() throws Exception {
        int fetched = StandIn.internet().size();
        try (MockWebServer gateway = new MockWebServer()) {
            gateway.enqueue(new MockResponse.Builder()
                    .code(302)
                    .addHeader("Location", "https://other.example.com/")
                    .build());
            gateway.start(InetAddress.getLoopbackAddress(), 0);
            StandIn.switches(Map.of("gatewayPort", gateway.getPort()));

            String answer = post("/v1/messages?beta=true");

            if (deployment.equals("plain")) {
                assertThat(sandbox.gatewayUrl()).isEmpty();
                assertThat(answer).isEmpty();
                assertThat(StandIn.internet()).hasSize(fetched);
                return;
            }
            assertThat(sandbox.gatewayUrl()).hasValue(URI.create("http://127.0.0.1:8787/v1"));
            assertThat(answer).isEqualTo("302");
            RecordedRequest received = gateway.takeRequest();
            assertThat(received.getHeaders().get("Host")).isEqualTo("gateway.example.com");
            assertThat(received.getBody().utf8()).isEqualTo("{}");
            for (String path : List.of("/admin", "/v1/../admin", "/v1/..%2Fadmin")) {
                assertThat(post(path)).isEqualTo("403");
            }
            assertThat(StandIn.internet().stream().skip(fetched))
                    .containsExactly(StandIn.get("gatewayUrl") + "/messages?beta=true");
        }
    }

    private static String post(String path) {
        return inside("python3 -c \"$0\" 8787 \"$1\"", POST, path);
    }

    private static String inside(String script, String... arguments) {
        return sandbox.run(Command.of(bash(script, arguments))).stdout().text();
    }

    private static String outside(String script, String... arguments) {
        return StandIn.docker(Stream.concat(Stream.of("exec", StandIn.newest()), Stream.of(bash(script, arguments)))
                .toArray(String[]::new));
    }

    private static String[] bash(String script, String... arguments) {
        return Stream.concat(Stream.of("bash", "-c", script), Stream.of(arguments))
                .toArray(String[]::new);
    }
}
