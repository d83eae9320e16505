package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.TunnelTarget;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** One connection through a tunnel. Each direction ends by itself, and a failure at either end resets the other. */
final class TunnelConnection {
    private final GuestLink link;
    private final Channel channel;
    private final SocketChannel socket;
    private volatile boolean inwardDone;

    private TunnelConnection(GuestLink link, Channel channel, SocketChannel socket) {
        this.link = link;
        this.channel = channel;
        this.socket = socket;
    }

    /** Returns once the guest has let go of the connection, so that a guest cannot pile them up. */
    static void serve(GuestLink link, Channel channel, TunnelTarget target) {
        try (channel;
                SocketChannel socket = target.connect()) {
            link.adopt(socket);
            try {
                new TunnelConnection(link, channel, socket).relay();
            } finally {
                link.disown(socket);
            }
        } catch (IOException | SandboxException | InterruptedException ignored) {
            // Closing the channel has reset the connection in the sandbox.
        } finally {
            channel.awaitEnd(WaitBudget.endless());
        }
    }

    private void relay() throws IOException, InterruptedException {
        if (socket.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
            socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        }
        Thread inward = link.spawn("connection", this::copyInward);
        try {
            copyOutward();
        } finally {
            socket.close();
            inward.join();
        }
    }

    /** A target may answer and hang up before it has read the request; that answer is still relayed. */
    private void copyOutward() throws IOException {
        WaitBudget budget = WaitBudget.endless();
        boolean writable = true;
        while (true) {
            Frame frame = channel.take(budget, Frame.Type.DATA, Frame.Type.EOF, Frame.Type.END);
            if (frame.type() == Frame.Type.END) {
                if (frame.number() != 0 && socket.supportedOptions().contains(StandardSocketOptions.SO_LINGER)) {
                    socket.setOption(StandardSocketOptions.SO_LINGER, 0);
                }
                return;
            }
            if (writable) {
                writable = forward(frame);
            } else if (inwardDone) {
                return;
            }
        }
    }

    private boolean forward(Frame frame) {
        try {
            if (frame.type() == Frame.Type.EOF) {
                socket.shutdownOutput();
            }
            for (ByteBuffer bytes = ByteBuffer.wrap(frame.payload()); bytes.hasRemaining(); ) {
                socket.write(bytes);
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private void copyInward() {
        ByteBuffer buffer = ByteBuffer.allocate(Frame.MAX_PAYLOAD);
        try {
            while (socket.read(buffer.clear()) >= 0) {
                if (!channel.sendData(buffer.flip())) {
                    return;
                }
            }
            channel.sendEof(link.newBudget());
        } catch (IOException | SandboxException e) {
            channel.close();
        } finally {
            inwardDone = true;
        }
    }
}
