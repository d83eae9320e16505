package dev.rivumi.testkit.conformance;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.internal.ByteStreams;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A server on the host's loopback that reads a known number of bytes, sends them back and hangs up. */
final class EchoServer {
    private static final String PYTHON = """
            import socket, sys
            s = socket.create_connection((sys.argv[1], int(sys.argv[2])))
            s.sendall(sys.stdin.buffer.read())
            sys.stdout.buffer.write(s.makefile("rb").read())
            """;

    private final ServerSocket server;
    private final int length;
    private final AtomicInteger connections = new AtomicInteger();
    private final CountDownLatch called = new CountDownLatch(1);
    private final CountDownLatch ended = new CountDownLatch(1);

    EchoServer(RuleTrial trial, int length) throws IOException {
        this.server = new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        this.length = length;
        trial.onClose(() -> ByteStreams.closeQuietly(server));
        BackgroundCall.start("accepting", () -> {
            while (!server.isClosed()) {
                Socket socket = server.accept();
                connections.incrementAndGet();
                called.countDown();
                BackgroundCall.start("echoing", () -> serve(socket));
            }
            return true;
        });
    }

    /** Returns a maker of commands that send bytes to an address and print the reply, with what the sandbox has. */
    static BiFunction<InetSocketAddress, byte[], Command> client(RuleTrial trial) {
        List<String> program = Stream.of(
                        List.of("bash", "-c", "exec 3<>\"/dev/tcp/$1/$2\" && cat >&3 && cat <&3", "bash"),
                        List.of("python3", "-c", PYTHON),
                        List.of("nc"))
                .filter(argv -> trial.has(argv.get(0)))
                .findFirst()
                .orElseGet(() -> abort("the sandbox has none of bash, python3 and nc to connect with"));
        return (address, bytes) -> {
            List<String> argv = new ArrayList<>(program);
            argv.addAll(List.of(address.getHostString(), Integer.toString(address.getPort())));
            return Command.of(argv).withStdin(bytes).withTimeout(trial.maxWait());
        };
    }

    InetSocketAddress address() {
        return new InetSocketAddress(server.getInetAddress(), server.getLocalPort());
    }

    SocketChannel connect() throws IOException {
        return SocketChannel.open(address());
    }

    int connections() {
        return connections.get();
    }

    boolean awaitCall(Duration limit) throws InterruptedException {
        return called.await(limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    boolean awaitEnd(Duration limit) throws InterruptedException {
        return ended.await(limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    private boolean serve(Socket socket) throws IOException {
        try (socket) {
            socket.getOutputStream().write(socket.getInputStream().readNBytes(length));
            return true;
        } finally {
            ended.countDown();
        }
    }
}
