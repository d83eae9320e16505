package dev.rivumi.bench.local;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** Bulk bytes to and from a server in a sandbox, beside the same server on the host's loopback. */
public final class ConnectBenchmark {
    private static final int BYTES = 256 << 20;
    private static final int PIECE = 64 << 10;

    /** Prints its port. Sends the bytes if a client's first is 1; otherwise takes them all, and hangs up. */
    private static final String SERVER = """
            import socket
            server = socket.create_server(("127.0.0.1", 0))
            print(server.getsockname()[1], flush=True)
            total, piece = %d, bytearray(%d)
            while True:
                with server.accept()[0] as client:
                    if client.recv(1)[0]:
                        for _ in range(total // len(piece)):
                            client.sendall(piece)
                    else:
                        left = total
                        while left:
                            left -= client.recv_into(piece)
            """.formatted(BYTES, PIECE);

    private ConnectBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        List<String> argv = List.of("/usr/bin/python3", "-c", SERVER);
        Process onHost = new ProcessBuilder(argv).start();
        try (SandboxProvider provider = SandboxProviders.load("local");
                Sandbox sandbox = provider.create(SandboxSpec.builder().build())) {
            int inside = Integer.parseInt(sandbox.start(Command.of(argv))
                    .readStdout(Duration.ofMinutes(1))
                    .text()
                    .strip());
            InetSocketAddress outside = new InetSocketAddress(
                    InetAddress.getLoopbackAddress(),
                    Integer.parseInt(onHost.inputReader().readLine()));
            Callable<ByteChannel> ours = () -> sandbox.connect(inside);
            Callable<ByteChannel> direct = () -> SocketChannel.open(outside);

            List<Timings> out = Timings.interleave(5, 15, () -> download(ours), () -> download(direct));
            Report.speed("256 MiB out of a port", out.get(0), "loopback", out.get(1), Target.atLeast(1 / 3.0));
            List<Timings> in = Timings.interleave(5, 15, () -> upload(ours), () -> upload(direct));
            Report.speed("256 MiB into a port", in.get(0), "loopback", in.get(1), Target.atLeast(1 / 3.0));
        } finally {
            onHost.destroy();
        }
    }

    private static void download(Callable<ByteChannel> connect) throws Exception {
        try (ByteChannel channel = connect.call()) {
            channel.write(ByteBuffer.wrap(new byte[] {1}));
            if (drain(channel) != BYTES) {
                throw new IOException("The download was cut.");
            }
        }
    }

    private static void upload(Callable<ByteChannel> connect) throws Exception {
        try (ByteChannel channel = connect.call()) {
            channel.write(ByteBuffer.allocate(1));
            ByteBuffer piece = ByteBuffer.allocate(PIECE);
            for (int sent = 0; sent < BYTES; ) {
                sent += channel.write(piece.clear().limit(Math.min(PIECE, BYTES - sent)));
            }
            drain(channel);
        }
    }

    private static long drain(ByteChannel channel) throws IOException {
        ByteBuffer piece = ByteBuffer.allocate(PIECE);
        long total = 0;
        for (int count; (count = channel.read(piece.clear())) >= 0; ) {
            total += count;
        }
        return total;
    }
}
