package dev.rivumi.sandbox.cloudflare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Base64;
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
    /** Sends its second argument to a loopback port, and prints the answer. */
    private static final String SEND = "exec 3<>/dev/tcp/127.0.0.1/$0 && printf \"$1\" >&3 && cat <&3";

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
    void theContainerStartsWithoutInternetFromARecordedImage() {
        assertThat(StandIn.starts().findValuesAsText("enableInternet")).containsOnly("false");
        assertThat(sandbox.imageDigest().orElseThrow() + "\n")
                .isEqualTo(outside("cat /usr/local/lib/rivumi/base-digest"));
    }

    @Test
    void commandsCannotReachTheContainersCommandServer() {
        String ping = "GET /api/ping HTTP/1.0\\r\\n\\r\\n";

        assertThat(outside(SEND, "3000", ping)).startsWith("HTTP/1.1 200");
        assertThat(inside(SEND, "3000", ping)).isEmpty();
    }

    @Test
    void commandsSeeNeitherTheServerNorTheSpool() {
        String probe = "cat /proc/[0-9]*/cmdline | tr -d '\\0' | grep -o 'container-serve[r]'; ls /dev/shm/*";

        assertThat(outside(probe)).contains("container-server", "output");
        assertThat(inside(probe)).isEmpty();
    }

    @Test
    void commandsCannotLeaveAProfileForTheServersShells() {
        String probe = "cat ~/.profile /workspace/.profile /tmp/.profile";

        inside("echo planted | tee ~/.profile /workspace/.profile /tmp/.profile");

        assertThat(inside(probe)).isEqualTo("planted\n".repeat(3));
        assertThat(outside(probe)).isEmpty();
    }

    @Test
    void theTokenFileArrivesWithoutBeingLoggedOrLeftInTheSpool() throws IOException {
        String token = UUID.randomUUID().toString();
        String control = UUID.randomUUID().toString();

        sandbox.write(List.of(SandboxFile.of(Sandbox.SECRETS + "/token", token).withMode(0600)));

        assertThat(inside("cd /run/rivumi; stat -c %a token; stat -f -c %T .; wc -c <token"))
                .isEqualTo("600\ntmpfs\n36\n");
        assertThat(outside("ls /dev/shm/rivumi /run/rivumi", control)).doesNotContain("in-", "token");
        assertThat(StandIn.log()).contains(control).doesNotContain(token);
        for (int shift = 0; shift < 3; shift++) {
            byte[] aligned = token.substring(shift, shift + 33).getBytes(UTF_8);
            assertThat(StandIn.log()).doesNotContain(Base64.getEncoder().encodeToString(aligned));
        }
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
            assertThat(sandbox.gatewayUrl()).hasValue(Wrapper.GATEWAY_URL);
            assertThat(answer).startsWith("HTTP/1.1 302");
            RecordedRequest received = gateway.takeRequest();
            assertThat(received.getHeaders().get("Host")).isEqualTo("gateway.example.com");
            assertThat(received.getBody().utf8()).isEqualTo("{}");
            for (String path : List.of("/admin", "/v1/../admin", "/v1/..%%2Fadmin")) {
                assertThat(post(path)).startsWith("HTTP/1.1 403");
            }
            assertThat(StandIn.internet().stream().skip(fetched))
                    .containsExactly(StandIn.get("gatewayUrl") + "/messages?beta=true");
        }
    }

    private static String post(String path) {
        return inside(
                SEND,
                Integer.toString(Wrapper.GATEWAY_URL.getPort()),
                "POST " + path + " HTTP/1.0\\r\\nHost: other.example.com\\r\\nContent-Length: 2\\r\\n\\r\\n{}");
    }

    private static String inside(String script, String... arguments) {
        return sandbox.run(Command.of(bash(script, arguments))).stdout().text();
    }

    private String outside(String script, String... arguments) {
        return StandIn.stdout(StandIn.exec(deployment, sandbox.id(), bash(script, arguments)));
    }

    private static String[] bash(String script, String... arguments) {
        return Stream.concat(Stream.of("bash", "-c", script), Stream.of(arguments))
                .toArray(String[]::new);
    }
}
