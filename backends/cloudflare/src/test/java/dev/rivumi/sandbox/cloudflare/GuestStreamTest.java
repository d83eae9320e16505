package dev.rivumi.sandbox.cloudflare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.util.Map;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.QueueDispatcher;
import mockwebserver3.SocketEffect;
import okio.Buffer;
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
        worker = new WorkerClient(
                new CloudflareSettings(Map.of("url", "http://127.0.0.1:" + server.getPort()), "the-api-key"));
        stream = new GuestStream(worker, "c");
    }

    @AfterEach
    void stop() {
        worker.close();
        server.close();
    }

    @Test
    void aPartAboveTheCapIsNotTaken() throws IOException {
        server.enqueue(part(new byte[GuestStream.MAX_PART_BYTES]).build());
        server.enqueue(part(new byte[GuestStream.MAX_PART_BYTES + 1]).build());
        String error = StandIn.JSON.writeValueAsString(Map.of("error", "It crashed.", "code", "gone"));
        server.enqueue(new MockResponse.Builder().code(410).body(error).build());
        InputStream in = stream.fromGuest(0);

        assertThat(in.readNBytes(GuestStream.MAX_PART_BYTES)).hasSize(GuestStream.MAX_PART_BYTES);
        assertThatIOException().isThrownBy(in::read);
        assertThat(stream.lastWords()).isEqualTo("HTTP 410 It crashed");
    }

    @Test
    void aDamagedPartIsAskedForAgainAndAnEmptyOneIsNotTheEnd() throws Exception {
        server.enqueue(part(new byte[] {1, 2}).build());
        server.enqueue(part(new byte[0]).build());
        server.enqueue(part(new byte[] {9, 9, 9, 9})
                .onResponseBody(SocketEffect.ShutdownConnection.INSTANCE)
                .build());
        server.enqueue(new MockResponse.Builder().body("<html>Sign in</html>").build());
        server.enqueue(part(new byte[] {3, 4}).build());

        assertThat(stream.fromGuest(0).readNBytes(4)).containsExactly(1, 2, 3, 4);
        for (int offset : new int[] {0, 2, 2, 2, 2}) {
            assertThat(server.takeRequest().getTarget()).isEqualTo("/rivumi/containers/c/output/" + offset);
        }
    }

    @Test
    void aFirstLineThatComesInPiecesIsReadWhole() throws Exception {
        server.enqueue(part(new byte[] {1, 2}).build());
        server.enqueue(part(new byte[] {3, 4}).build());

        assertThat(stream.firstBytes(3)).containsExactly(1, 2, 3);
        assertThat(server.takeRequest().getTarget()).endsWith("/output/0");
        assertThat(server.takeRequest().getTarget()).endsWith("/output/2");
    }

    @Test
    void theWaitForAContainersFirstOutputEnds() throws IOException {
        ((QueueDispatcher) server.getDispatcher()).setFailFast(part(new byte[0]).build());

        assertThat(stream.firstBytes(1)).isEmpty();
        assertThat(server.getRequestCount()).isEqualTo(3);
    }

    private static MockResponse.Builder part(byte[] content) {
        return new MockResponse.Builder()
                .setHeader("Content-Type", "application/octet-stream")
                .body(new Buffer().write(content));
    }
}
