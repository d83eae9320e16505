package dev.rivumi.sandbox.guest;

import static dev.rivumi.sandbox.guest.FailureAssertions.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TunnelTest {
    private interface Handler {
        void handle(Socket socket) throws Exception;
    }

    private final Sandbox sandbox = GuestFixture.PID_1.open();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ServerSocket server = new ServerSocket(0, 1000, InetAddress.getLoopbackAddress());

    TunnelTest() throws IOException {}

    @AfterEach
    void close() throws IOException {
        sandbox.close();
        server.close();
        threads.shutdownNow();
    }

    @Test
    void carriesBytesBothWaysAndEndsEachWayAlone() {
        int port = serve(
                socket -> socket.getOutputStream().write(socket.getInputStream().readAllBytes()));

        assertThat(python(port, """
                data = os.urandom(6 << 20)
                s = connect(); s.sendall(data); s.shutdown(socket.SHUT_WR)
                print(s.makefile('rb').read() == data)
                """)).isEqualTo("True\n");
    }

    @Test
    void aRefusalResetsTheConnection() {
        int port = sandbox.tunnel(() -> {
                    throw new IOException("refused");
                })
                .getPort();

        assertThat(python(port, "connect().recv(1)")).contains("ConnectionResetError");
    }

    @Test
    void aTargetThatAbortsIsNotTakenForOneThatFinished() {
        int port = serve(socket -> {
            socket.getOutputStream().write("event".getBytes(UTF_8));
            assertThat(socket.getInputStream().read()).isEqualTo('!');
            socket.setSoLinger(true, 0);
        });

        assertThat(python(port, "s = connect(); print(s.recv(5)); s.send(b'!'); s.recv(1)"))
                .contains("b'event'", "ConnectionResetError");
    }

    @Test
    void aConnectionThatIsStalledBothWaysHoldsUpNoOther() {
        AtomicInteger accepted = new AtomicInteger();
        int port = serve(socket -> {
            socket.getOutputStream().write(accepted.getAndIncrement() == 0 ? new byte[64 << 20] : new byte[] {'k'});
        });

        assertThat(python(port, """
                stalled = connect(); stalled.recv(1); stalled.settimeout(0.3)
                try: stalled.sendall(bytes(64 << 20))
                except TimeoutError: print('stalled')
                print(connect().recv(1))
                """)).isEqualTo("stalled\nb'k'\n");
    }

    @Test
    void connectionsPastTheLimitWaitTheirTurn() throws Exception {
        AtomicInteger accepted = new AtomicInteger();
        CompletableFuture<Void> released = new CompletableFuture<>();
        int port = serve(socket -> {
            accepted.incrementAndGet();
            released.get();
            socket.getOutputStream().write('k');
        });
        Future<String> client = threads.submit(() -> python(port, """
                all = [connect() for _ in range(200)]
                open('/tmp/connected', 'w').close()
                print(sum(len(s.makefile('rb').read()) + (s.close() or 0) for s in all))
                """));

        await().atMost(Duration.ofMinutes(1))
                .until(() -> accepted.get() >= Tunnel.MAX_CONNECTIONS
                        && GuestFixture.sh(sandbox, "ls /tmp").contains("connected"));
        assertThat(accepted).hasValue(Tunnel.MAX_CONNECTIONS);

        released.complete(null);
        assertThat(client.get()).isEqualTo("200\n");
    }

    @Test
    void closingTheSandboxClosesItsConnectionsAndEndsItsThreads() throws Exception {
        CompletableFuture<Void> connected = new CompletableFuture<>();
        CompletableFuture<Integer> read = new CompletableFuture<>();
        int port = serve(socket -> {
            connected.complete(null);
            read.complete(socket.getInputStream().read());
        });
        Future<?> client =
                threads.submit(() -> assertFails(Kind.GONE, "destroyed", () -> python(port, "connect().recv(1)")));
        connected.get();

        sandbox.close();

        assertThat(read.get()).isEqualTo(-1);
        client.get();
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .noneMatch(thread -> thread.getName().contains(sandbox.id())));
    }

    @Test
    void aSandboxWithoutIpSocketsSaysThatItCannotTunnel() {
        try (Sandbox closed =
                GuestFixture.NOT_PID_1.open(SandboxSpec.builder().build(), GuestConnector::denyIpSockets)) {
            assertThat(closed.canTunnel()).isFalse();
            assertFails(Kind.UNSUPPORTED, "beside the sandbox", () -> closed.tunnel(SocketChannel::open));
        }
    }

    private int serve(Handler handler) {
        Future<?> unused = threads.submit(() -> {
            while (true) {
                Socket socket = server.accept();
                Future<?> unusedToo = threads.submit(() -> {
                    try (socket) {
                        handler.handle(socket);
                    }
                    return null;
                });
            }
        });
        InetSocketAddress inside = sandbox.tunnel(() -> SocketChannel.open(server.getLocalSocketAddress()));
        return inside.getPort();
    }

    private String python(int port, String program) {
        String prelude =
                "import os, socket\ndef connect(): return socket.create_connection(('127.0.0.1', " + port + "))\n";
        CommandResult result = sandbox.run(Command.of("python3", "-c", prelude + program));
        return result.stdout().text() + result.stderr().text();
    }
}
