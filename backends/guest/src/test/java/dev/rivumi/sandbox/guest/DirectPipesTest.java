package dev.rivumi.sandbox.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.PortConnection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Bulk bytes on direct pipes are spliced, and the host reuses the arrays that carry them. */
class DirectPipesTest {
    private final Sandbox sandbox =
            GuestFixture.PID_1.open(SandboxSpec.builder().build(), GuestConnector::directPipes);
    private final byte[] bulk = new byte[(5 << 20) + 17];

    @BeforeEach
    void writeBulk() {
        new Random(1).nextBytes(bulk);
        sandbox.write(List.of(SandboxFile.of("bulk", bulk)));
    }

    @AfterEach
    void close() {
        sandbox.close();
    }

    @Test
    void aFileAndAConnectionThatAreReadByTurnsKeepTheirBytes() throws IOException {
        try (InputStream file = sandbox.open("bulk", bulk.length);
                InputStream port = Channels.newInputStream(serve("client.sendall(bulk)"))) {
            for (InputStream stream : List.of(file, port)) {
                assertThat(stream.readNBytes(1)).containsExactly(bulk[0]);
            }
            for (InputStream stream : List.of(port, file)) {
                assertThat(ByteBuffer.wrap(stream.readAllBytes())).isEqualTo(ByteBuffer.wrap(bulk, 1, bulk.length - 1));
            }
        }
    }

    @Test
    void anUrgentByteEndsNothing() throws IOException {
        String program = "client.sendall(bulk); client.send(b'!', socket.MSG_OOB); client.sendall(bulk)";

        assertThat(Channels.newInputStream(serve(program)).readAllBytes().length)
                .isEqualTo(2 * bulk.length);
    }

    @Test
    void aResetIsNotTakenForTheEnd() throws IOException {
        PortConnection connection = serve("""
                client.sendall(bulk); client.recv(1)
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack('ii', 1, 0))""");
        InputStream stream = Channels.newInputStream(connection);
        assertThat(stream.readNBytes(bulk.length)).isEqualTo(bulk);

        connection.write(ByteBuffer.allocate(1));

        assertThatIOException().isThrownBy(stream::read).withMessageContaining("reset");
    }

    private PortConnection serve(String program) {
        sandbox.start(Command.of("python3", "-c", """
                import socket, struct
                bulk = open('bulk', 'rb').read()
                client = socket.create_server(('127.0.0.1', 8000)).accept()[0]
                """ + program));
        return sandbox.connect(8000, Duration.ofMinutes(1));
    }
}
