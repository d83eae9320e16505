package dev.rivumi.sandbox.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.guest.backend.Deadline;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLPeerUnverifiedException;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.SocketEffect;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuplexTest {
    private static final Certificates CERTIFICATES = new Certificates();

    @AutoClose
    final MockWebServer server = new MockWebServer();

    private OkHttpClient client;

    @BeforeEach
    void listen(@TempDir Path folder) throws IOException {
        server.useHttps(CERTIFICATES.server().getSocketFactory());
        server.setProtocols(List.of(Protocol.HTTP_1_1));
        server.requireClientAuth();
        server.start(InetAddress.getLoopbackAddress(), 0);
        CERTIFICATES.writeClient(folder, "PRIVATE KEY");
        OkHttpClient.Builder builder = new OkHttpClient.Builder()
                .socketFactory(new Sockets(null))
                .dns(name -> List.of(InetAddress.getLoopbackAddress()));
        Tls.configure(builder, folder);
        client = builder.build();
    }

    @Test
    void keepsWhatFollowsTheUpgrade() throws Exception {
        server.enqueue(new MockResponse.Builder().code(101).body("first words").build());

        Duplex duplex = open("127.0.0.1", Duration.ofMinutes(1));

        assertThat(duplex.source().readUtf8(11)).isEqualTo("first words");
        assertThat(server.takeRequest().getTarget()).isEqualTo("/attach?stream=true");
        duplex.connection().close();
    }

    @Test
    void quotesARefusal() {
        server.enqueue(FakeEngine.NO_SUCH_CONTAINER);

        assertThatThrownBy(() -> open("127.0.0.1", Duration.ofMinutes(1)))
                .hasMessageContainingAll("could not attach", "No such container", "404");
    }

    @Test
    void refusesACertificateForAnotherName() {
        assertThatThrownBy(() -> open("engine.example.com", Duration.ofMinutes(1)))
                .isInstanceOf(SSLPeerUnverifiedException.class);
    }

    @Test
    void givesUpOnASilentEngine() {
        server.enqueue(new MockResponse.Builder()
                .onResponseStart(SocketEffect.Stall.INSTANCE)
                .build());

        assertThatThrownBy(() -> open("127.0.0.1", Duration.ofMillis(300))).isInstanceOf(InterruptedIOException.class);
    }

    private Duplex open(String host, Duration time) throws IOException {
        return Duplex.open(
                client,
                server.url("/attach?stream=true").newBuilder().host(host).build(),
                "attach",
                Deadline.after(time));
    }
}
