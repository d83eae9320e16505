package dev.rivumi.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunQuery;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The client, against servers that are not Rivumi or misbehave. */
class WrongServerTest {
    @AutoClose
    private final MockWebServer server = new MockWebServer();

    @AutoClose
    private RivumiClient client;

    @BeforeEach
    void start() throws IOException {
        server.start(InetAddress.getLoopbackAddress(), 0);
        client = RivumiClient.builder(URI.create("http://127.0.0.1:" + server.getPort() + "/behind/"), "key")
                .maxResponseBytes(10_000)
                .build();
    }

    @Test
    void aProxysPassingErrorIsRetriedUnderItsPathPrefix() throws InterruptedException {
        server.enqueue(answer(502, "<html>Bad gateway</html>").build());
        server.enqueue(answer(200, "{\"runs\": []}").build());

        assertThat(client.list(RunQuery.all()).runs()).isEmpty();
        assertThat(server.takeRequest().getTarget()).startsWith("/behind/v1/runs?");
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 307, 404})
    void anAnswerThatIsNotRivumisIsNeitherFollowedNorTakenForAMissingRun(int status) {
        server.enqueue(answer(status, "<html></html>")
                .addHeader("Location", "/elsewhere")
                .build());

        assertThatThrownBy(() -> client.find("run")).hasMessageContaining("Check the server's address");
        assertThat(server.getRequestCount()).isOne();
    }

    @Test
    void anOversizedAnswerIsRefused() {
        server.enqueue(new MockResponse.Builder()
                .chunkedBody("{\"runs\": []}" + " ".repeat(10_000), 512)
                .build());

        assertThatThrownBy(() -> client.list(RunQuery.all())).hasMessageContaining("maxResponseBytes");
    }

    @Test
    void aGapInTheEventsIsAskedForAgain() throws InterruptedException {
        server.enqueue(answer(202, "{\"runId\": \"run\"}").build());
        server.enqueue(events(6));
        server.enqueue(events(5));
        RunHandle run = client.submit(client.request("Work.").build());

        assertThat(run.events(4, Duration.ZERO)).extracting(RunEvent::sequence).containsExactly(5L);
        assertThat(server.takeRequest().getHeaders().get("Transfer-Encoding")).isEqualTo("chunked");
    }

    @Test
    void aServerThatKeepsNoContentGetsItInTheRequest() throws InterruptedException {
        server.enqueue(answer(404, new RequestRefusedException("not_found", "No such path.").toJson())
                .build());
        server.enqueue(answer(202, "{\"runId\": \"run\"}").build());

        client.submit(client.validator().parse("""
                {"instruction": "Work.", "files": {"a": "text"}, "allowedPaths": [], "checks": [], "warnings": ["w"]}"""));

        assertThat(server.takeRequest().getTarget()).isEqualTo("/behind/v1/contents/missing");
        assertThat(server.takeRequest().getBody().utf8()).contains("text", "warnings");
    }

    @Test
    void plainHttpBeyondLoopbackNeedsConsent() {
        RivumiClient.Builder builder = RivumiClient.builder(URI.create("http://rivumi.example.com"), "key");

        assertThatThrownBy(builder::build).hasMessageContaining("allowPlainHttp");
        builder.allowPlainHttp().build().close();
    }

    private static MockResponse.Builder answer(int status, String body) {
        return new MockResponse.Builder().code(status).body(body);
    }

    private static MockResponse events(long sequence) {
        RunEvent event = RunEvent.of("run", sequence, Instant.EPOCH, RunEvent.STARTED, "", Map.of());
        return answer(200, "data: " + event.toJson() + "\n\n")
                .addHeader("Content-Type", "text/event-stream")
                .build();
    }
}
