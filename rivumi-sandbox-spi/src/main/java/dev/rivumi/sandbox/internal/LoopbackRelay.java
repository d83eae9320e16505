package dev.rivumi.sandbox.internal;

import dev.rivumi.sandbox.PortConnection;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** A free port of the host that joins each client to a new connection. A client is reset if that cannot be made. */
public final class LoopbackRelay implements Closeable {
    public interface Target {
        PortConnection connect() throws IOException;
    }

    private static final int MAX_CONNECTIONS = 128;
    private static final int BUFFER_BYTES = 64 << 10;

    private final String threadName;
    private final Target target;
    private final ServerSocketChannel listener = ServerSocketChannel.open();
    private final Semaphore vacancies = new Semaphore(MAX_CONNECTIONS);
    private final Set<Closeable> open = ConcurrentHashMap.newKeySet();

    public LoopbackRelay(InetAddress loopback, String threadName, Target target) throws IOException {
        this.threadName = threadName;
        this.target = target;
        try {
            listener.bind(new InetSocketAddress(loopback, 0), MAX_CONNECTIONS);
        } catch (IOException e) {
            close();
            throw e;
        }
        SandboxThreads.start(threadName, this::acceptAll);
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) listener.socket().getLocalSocketAddress();
    }

    @Override
    public void close() {
        ByteStreams.closeQuietly(listener);
        open.forEach(ByteStreams::closeQuietly);
    }

    private void acceptAll() {
        try {
            while (true) {
                vacancies.acquireUninterruptibly();
                SocketChannel client = listener.accept();
                SandboxThreads.start(threadName, () -> serve(client));
            }
        } catch (IOException e) {
            close(); // Better refused than left waiting at a port that nobody serves.
        }
    }

    private void serve(SocketChannel client) {
        open.add(client);
        try (client) {
            // Until both directions have ended cleanly, closing resets, so a cut reply cannot pass for a whole one.
            client.setOption(StandardSocketOptions.SO_LINGER, 0).setOption(StandardSocketOptions.TCP_NODELAY, true);
            try (PortConnection server = target.connect()) {
                relay(client, server);
            }
        } catch (IOException | RuntimeException | InterruptedException ignored) {
            // The client learns of it by the reset.
        } finally {
            open.remove(client);
            vacancies.release();
        }
    }

    private void relay(SocketChannel client, PortConnection server) throws IOException, InterruptedException {
        open.add(server);
        try {
            if (listener.isOpen()) {
                Thread inward = SandboxThreads.start(threadName, () -> copyInward(client, server));
                copy(server, client);
                client.setOption(StandardSocketOptions.SO_LINGER, -1).shutdownOutput();
                inward.join();
            }
        } finally {
            open.remove(server);
        }
    }

    /** A server may answer and hang up before it has read the request, so only the client's failure ends the answer. */
    private static void copyInward(SocketChannel client, PortConnection server) {
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
        try {
            while (client.read(buffer.clear()) >= 0) {
                try {
                    ByteStreams.writeAll(server, buffer.flip());
                } catch (IOException e) {
                    return;
                }
            }
            server.shutdownOutput();
        } catch (IOException e) {
            ByteStreams.closeQuietly(server);
        }
    }

    private static void copy(ByteChannel from, SocketChannel to) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
        while (from.read(buffer.clear()) >= 0) {
            ByteStreams.writeAll(to, buffer.flip());
        }
    }
}
