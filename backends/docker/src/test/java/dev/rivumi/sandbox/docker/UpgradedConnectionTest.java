package dev.rivumi.sandbox.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.docker.Engine.Query;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.SocketEffect;
import okhttp3.Protocol;
import okio.BufferedSource;
import okio.Okio;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpgradedConnectionTest {
    private static final Certificates CERTIFICATES = new Certificates();

    @AutoClose
    final MockWebServer server = new MockWebServer();

    @TempDir
    Path folder;

    @BeforeEach
    void listen() throws IOException {
        server.useHttps(CERTIFICATES.server().getSocketFactory());
        server.setProtocols(List.of(Protocol.HTTP_1_1));
        server.requireClientAuth();
        server.start(InetAddress.getLoopbackAddress(), 0);
        server.enqueue(FakeEngine.json(200, Map.of("ApiVersion", "1.44", "Os", "linux")));
        CERTIFICATES.writeClient(folder, "PRIVATE KEY");
    }

    @Test
    void carriesBothDirectionsUntilItIsClosed() throws Exception {
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        server.enqueue(new MockResponse.Builder()
                .code(101)
                .socketHandler(socket -> {
                    try {
                        BufferedSource stdin = Okio.buffer(socket.getSource());
                        String heard = stdin.readUtf8(4);
                        Okio.buffer(socket.getSink())
                                .writeIntLe(1)
                                .writeInt(4)
                                .writeUtf8(heard)
                                .flush();
                        stdin.exhausted();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    } finally {
                        ended.complete(true);
                    }
                })
                .build());

        ContainerStreams streams = attach("127.0.0.1", Duration.ofMinutes(1));
        streams.stdin().write("ping".getBytes(UTF_8));

        assertThat(streams.stdout().readNBytes(4)).asString(UTF_8).isEqualTo("ping");
        assertThat(ended).isNotDone();
        server.takeRequest();
        assertThat(server.takeRequest().getHeaders().values("Connection"))
                .as("what Podman looks for")
                .startsWith("Upgrade");
        streams.close();
        ended.get(1, TimeUnit.MINUTES);
    }

    @Test
    void quotesARefusal() {
        server.enqueue(FakeEngine.NO_SUCH_CONTAINER);

        assertThatThrownBy(() -> attach("127.0.0.1", Duration.ofMinutes(1)))
                .hasMessageContainingAll("could not attach", "No such container", "404");
    }

    @Test
    void refusesACertificateForAnotherName() {
        assertThatThrownBy(() -> attach("localhost", Duration.ofMinutes(1))).hasMessageContaining("not verified");
    }

    @Test
    void givesUpOnASilentEngine() {
        server.enqueue(new MockResponse.Builder()
                .onResponseStart(SocketEffect.Stall.INSTANCE)
                .build());

        assertThatThrownBy(() -> attach("127.0.0.1", Duration.ofSeconds(1)))
                .hasMessageContaining("did not answer in time");
    }

    private ContainerStreams attach(String host, Duration timeout) {
        Engine engine = new Engine(EngineAddress.parse("tcp://" + host + ":" + server.getPort(), folder), timeout);
        return engine.attach("attach", Query.post("/attach"));
    }
}
