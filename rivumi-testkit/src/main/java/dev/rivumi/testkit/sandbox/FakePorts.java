package dev.rivumi.testkit.sandbox;

import dev.rivumi.sandbox.PortConnection;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.TunnelTarget;
import dev.rivumi.sandbox.internal.ByteStreams;
import dev.rivumi.sandbox.internal.LoopbackRelay;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A fake sandbox's loopback. Each of its ports is a free port of the host's, so sandboxes can use the same numbers. */
final class FakePorts {
    private final Map<Integer, ServerSocketChannel> listeners = new HashMap<>();
    private final List<SocketChannel> connections = new ArrayList<>();
    private final List<LoopbackRelay> tunnels = new ArrayList<>();

    synchronized ServerSocketChannel listen(int port, CompletableFuture<?> until) throws IOException {
        if (listeners.containsKey(port) && listeners.get(port).isOpen()) {
            throw new BindException("Address already in use");
        }
        ServerSocketChannel listener =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        listeners.put(port, listener);
        var unused = until.whenComplete((ended, failure) -> ByteStreams.closeQuietly(listener));
        return listener;
    }

    synchronized PortConnection connect(int port) {
        ServerSocketChannel listener = listeners.get(port);
        try {
            if (listener == null) {
                throw new IOException("Connection refused");
            }
            SocketChannel socket = SocketChannel.open(listener.getLocalAddress());
            connections.removeIf(each -> !each.isOpen());
            connections.add(socket);
            return new Connection(socket);
        } catch (IOException e) {
            throw new SandboxException(
                    SandboxException.Kind.NOT_FOUND, "Nothing listens on port " + port + " in the sandbox.", e);
        }
    }

    synchronized InetSocketAddress tunnel(TunnelTarget target) throws IOException {
        LoopbackRelay tunnel = new LoopbackRelay(
                InetAddress.getByAddress(new byte[] {127, 0, 0, 1}),
                "fake-tunnel",
                () -> new Connection(target.connect()));
        tunnels.add(tunnel);
        return tunnel.address();
    }

    synchronized void close() {
        tunnels.forEach(LoopbackRelay::close);
        connections.forEach(ByteStreams::closeQuietly);
    }

    private record Connection(SocketChannel socket) implements PortConnection {
        @Override
        public int read(ByteBuffer into) throws IOException {
            return socket.read(into);
        }

        @Override
        public int write(ByteBuffer bytes) throws IOException {
            return socket.write(bytes);
        }

        @Override
        public void shutdownOutput() throws IOException {
            socket.shutdownOutput();
        }

        @Override
        public boolean isOpen() {
            return socket.isOpen();
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
