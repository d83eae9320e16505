package dev.rivumi.sandbox.cloudflare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.util.Base64;
import java.util.Map;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GuestStreamTest {
    private final MockWebServer server = new MockWebServer();
    private WorkerClient worker;
    private GuestStream stream;

    @BeforeEach
    void start() throws IOException {
        server.start(InetAddress.getLoopbackAddress(), 0);
        worker = new WorkerClient(new Settings(Map.of("url", "http://127.0.0.1:" + server.getPort()), "the-api-key"));
        stream = new GuestStream(worker, "c");
    }

    @AfterEach
    void stop() {
        worker.close();
        server.close();
    }

    @Test
    void theCapCountsDecodedBytes() throws IOException {
        enqueue(200, fileStream(new byte[GuestStream.MAX_PART_BYTES]));
        enqueue(200, fileStream(new byte[GuestStream.MAX_PART_BYTES + 1]));
        enqueue(410, "{\"error\":\"It crashed.\",\"code\":\"gone\"}");
        InputStream in = stream.fromGuest();

        assertThat(in.readNBytes(GuestStream.MAX_PART_BYTES)).hasSize(GuestStream.MAX_PART_BYTES);
        assertThatIOException().isThrownBy(in::read);
        assertThat(stream.lastWords()).isEqualTo("HTTP 410 It crashed.");
    }

    @Test
    void aDamagedPartIsAskedForAgainAndAnEmptyOneIsNotTheEnd() throws Exception {
        String part = fileStream(new byte[] {3, 4});
        enqueue(200, fileStream(new byte[] {1, 2}));
        enqueue(200, fileStream(new byte[0]));
        enqueue(200, part.substring(0, part.lastIndexOf("data:")));
        enqueue(200, "raw bytes");
        enqueue(200, part);

        assertThat(stream.fromGuest().readNBytes(4)).containsExactly(1, 2, 3, 4);
        for (int offset : new int[] {0, 2, 2, 2, 2}) {
            assertThat(server.takeRequest().getTarget()).isEqualTo("/rivumi/containers/c/output/" + offset);
        }
    }

    private void enqueue(int status, String body) {
        server.enqueue(new MockResponse.Builder().code(status).body(body).build());
    }

    private static String fileStream(byte[] content) {
        return """
                data: {"type":"metadata","mimeType":"image/png","size":%1$d,"isBinary":true,"encoding":"base64"}

                data: {"type":"chunk","data":"%2$s"}

                data: {"type":"complete","bytesRead":%1$d}

                """.formatted(content.length, Base64.getEncoder().encodeToString(content));
    }
}
