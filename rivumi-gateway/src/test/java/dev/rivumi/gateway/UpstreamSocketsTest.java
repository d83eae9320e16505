package dev.rivumi.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocketFactory;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;

class UpstreamSocketsTest {
    @Test
    void sendsTheEndOfARequestWithoutWaitingForAnAcknowledgement() throws IOException {
        try (Upstream upstream = new Upstream(new OkHttpClient(), GatewayLimits.defaults());
                Socket socket = upstream.services().socketFactory().createSocket()) {
            assertThat(socket.getTcpNoDelay()).isTrue();
        }
    }

    @Test
    void keepsTheSocketsThatTheHostChose() {
        SocketFactory chosen = SSLSocketFactory.getDefault();

        assertThat(UpstreamSockets.unlessChosen(chosen)).isSameAs(chosen);
    }
}
