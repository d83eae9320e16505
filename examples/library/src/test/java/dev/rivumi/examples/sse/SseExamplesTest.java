package dev.rivumi.examples.sse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.sse.EventSource;
import okhttp3.sse.EventSourceListener;
import org.junit.jupiter.api.Test;

class SseExamplesTest {
    private static final String STREAM = ": ping\n\nevent: delta\ndata: Hello\n\n";

    @Test
    void reads() throws IOException {
        List<String> lines = new ArrayList<>();

        EventStreams.read(new ByteArrayInputStream(STREAM.getBytes(UTF_8)), lines::add);

        assertThat(lines).containsExactly("delta: Hello");
    }

    @Test
    void relays() throws IOException {
        ByteArrayOutputStream client = new ByteArrayOutputStream();

        EventStreams.relay(List.of(UTF_8.encode(STREAM.substring(0, 17)), UTF_8.encode(STREAM.substring(17))), client);

        assertThat(client.toString(UTF_8)).isEqualTo("event: delta\ndata: Hello\n\n");
    }

    @Test
    void subscribes() throws Exception {
        CompletableFuture<String> received = new CompletableFuture<>();
        EventSourceListener listener = new EventSourceListener() {
            @Override
            public void onEvent(EventSource source, String id, String type, String data) {
                received.complete(data);
            }
        };
        OkHttpClient client = new OkHttpClient();
        try (MockWebServer server = new MockWebServer()) {
            server.start();
            server.enqueue(new MockResponse.Builder()
                    .setHeader("Content-Type", "text/event-stream")
                    .body(STREAM)
                    .build());

            EventStreams.subscribe(
                    client, new Request.Builder().url(server.url("/")).build(), listener);

            assertThat(received.get(1, MINUTES)).isEqualTo("Hello");
        } finally {
            client.dispatcher().executorService().shutdown();
        }
    }

    @Test
    void downloads() throws IOException {
        String body = """
                data: {"type":"metadata","size":2,"isBinary":true,"encoding":"base64"}

                data: {"type":"chunk","data":"AP8="}

                data: {"type":"complete","bytesRead":2}

                """;

        assertThat(FileDownload.read(new ByteArrayInputStream(body.getBytes(UTF_8))))
                .containsExactly(0x00, 0xFF);
    }
}
