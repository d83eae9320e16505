package dev.rivumi.gateway.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import javax.net.SocketFactory;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;

class UpstreamSocketsTest {
    @Test
    void sendsTheEndOfARequestWithoutWaitingForAnAcknowledgement() throws IOException {
        try (UpstreamClients upstream =
                        new UpstreamClients(new OkHttpClient(), new LimitValues(1, 1, Duration.ofMinutes(1), 1));
                Socket socket = upstream.services().socketFactory().createSocket()) {
            assertThat(socket.getTcpNoDelay()).isTrue();
            assertThat(socket.getKeepAlive()).isTrue();
        }
    }

    @Test
    void keepsTheSocketsThatTheHostChose() {
        SocketFactory chosen = new UpstreamSockets();
        OkHttpClient host = new OkHttpClient.Builder().socketFactory(chosen).build();

        assertThat(UpstreamSockets.unlessChosenBy(host).build().socketFactory()).isSameAs(chosen);
    }
}
