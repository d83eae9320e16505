package dev.rivumi.sandbox.cloudflare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Map;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.QueueDispatcher;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Answers that Rivumi's Worker never gives. */
class WrongWorkerTest {
    private static final String KEY = "the-api-key";

    private final MockWebServer server = new MockWebServer();
    private SandboxProvider provider;

    @BeforeEach
    void start() throws IOException {
        server.start(InetAddress.getLoopbackAddress(), 0);
        provider = SandboxProviders.load(
                "cloudflare",
                Map.of("url", "http://127.0.0.1:" + server.getPort(), "api-key", KEY, "destroy-timeout", "1"));
    }

    @AfterEach
    void stop() {
        provider.close();
        server.close();
    }

    @Test
    void aWorkerThatAnswersWithoutTheKeyIsRefused() {
        always(200, Map.of("build", DeploymentCheck.BUILD, "internet", false));

        assertThat(provider.probe().reason()).isEqualTo("The Worker has no API key.");
    }

    @Test
    void aWorkerThatIsSilentOnEgressCountsAsOpen() {
        server.enqueue(response(200, Map.of("build", DeploymentCheck.BUILD)));
        always(401, "");

        assertThat(provider.probe().reason()).contains("open to the internet");
    }

    @Test
    void anotherServerIsRefused() {
        always(404, "Not Found");

        Probe probe = provider.probe();

        assertThat(probe.reason()).contains("does not lead to Rivumi's Worker");
        assertThat(probe.remedy()).contains(DeploymentCheck.SCRIPT);
    }

    @Test
    void anErrorCarriesNeitherTheKeyNorControlCharacters() {
        always(500, Map.of("error", "bad " + KEY + "\n\u001b[2Jforged"));

        assertThat(provider.probe().reason()).endsWith("HTTP 500 bad [API key] \\u001b[2Jforged.");
        assertThat(server.getRequestCount()).isEqualTo(3);
    }

    @Test
    void aRedirectIsNotFollowed() {
        server.enqueue(new MockResponse.Builder()
                .code(302)
                .addHeader("Location", "/moved")
                .build());
        always(404, "");

        assertThat(provider.probe().reason()).contains("HTTP 302");
        assertThat(server.getRequestCount()).isEqualTo(1);
    }

    @Test
    void onlyTheWorkersWordCountsAsGone() {
        always(404, Map.of("gone", true));
        assertThatThrownBy(() -> provider.destroy("some-id")).hasMessageContaining("not confirmed gone");

        always(200, "<html>Sign in</html>");
        assertThatThrownBy(() -> provider.destroy("some-id")).hasMessageContaining("not confirmed gone");
        assertThatThrownBy(() -> provider.list(Map.of())).hasMessageContaining("not a list");
    }

    private void always(int status, Object body) {
        ((QueueDispatcher) server.getDispatcher()).setFailFast(response(status, body));
    }

    private static MockResponse response(int status, Object body) {
        return new MockResponse.Builder()
                .code(status)
                .body(
                        body instanceof String text
                                ? text
                                : StandIn.JSON.valueToTree(body).toString())
                .build();
    }
}
