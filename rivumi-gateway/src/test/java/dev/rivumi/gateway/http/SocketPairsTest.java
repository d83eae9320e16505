package dev.rivumi.gateway.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.junit.jupiter.api.Test;

class SocketPairsTest {
    @Test
    void anotherProcessThatFindsThePrivatePortGetsNothing() throws IOException {
        try (SocketPairs pairs = new SocketPairs();
                Socket stranger = new Socket()) {
            stranger.connect(pairs.address());
            SocketPairs.Pair pair = pairs.open();
            try (SocketChannel near = pair.near();
                    SocketChannel far = pair.far()) {
                near.write(ByteBuffer.wrap(new byte[] {'N'}));

                assertThat(far.socket().getInputStream().read()).isEqualTo('N');
                assertThat(stranger.getInputStream().read()).isEqualTo(-1);
            }
        }
    }
}
