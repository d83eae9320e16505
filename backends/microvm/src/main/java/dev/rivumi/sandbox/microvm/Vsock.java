package dev.rivumi.sandbox.microvm;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** The host's side of Firecracker's vsock device: a Unix socket with a handshake of one line each way. */
final class Vsock {
    private static final int LONGEST_ANSWER = 32;
    private static final String AWAITED = "its guest listened";

    private Vsock() {}

    /** Connects to a port of the guest. Until the guest listens, Firecracker closes the socket without a word. */
    static SocketChannel connect(UnixDomainSocketAddress address, int port, VmStartup startup) throws IOException {
        return startup.await(AWAITED, () -> {
            SocketChannel channel = send(address, "CONNECT " + port + "\n");
            boolean accepted = false;
            try {
                accepted = channel != null && readLine(channel, startup).matches("OK \\d+\n");
                return accepted ? channel : null;
            } finally {
                if (channel != null && !accepted) {
                    channel.close();
                }
            }
        });
    }

    /** Returns null if nothing listens yet. Firecracker wants the request in one write. */
    private static @Nullable SocketChannel send(UnixDomainSocketAddress address, String request) throws IOException {
        SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            channel.configureBlocking(false);
            if (channel.connect(address) && channel.write(US_ASCII.encode(request)) == request.length()) {
                return channel;
            }
        } catch (IOException ignored) {
            // The caller tries again until its deadline.
        }
        channel.close();
        return null;
    }

    /** Goes byte by byte, since the guest's own bytes may follow at once. */
    private static String readLine(SocketChannel channel, VmStartup startup) throws IOException {
        StringBuilder line = new StringBuilder();
        ByteBuffer next = ByteBuffer.allocate(1);
        return startup.await(AWAITED, () -> {
            try {
                while (line.indexOf("\n") < 0 && line.length() < LONGEST_ANSWER && channel.read(next.clear()) >= 0) {
                    if (next.position() == 0) {
                        return null;
                    }
                    line.append((char) (next.get(0) & 0xFF));
                }
            } catch (SocketException ignored) {
                // A reset is an end like any other.
            }
            return line.toString();
        });
    }
}
