package dev.rivumi.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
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

/**
 * A port on the host's loopback that leads to a port inside a sandbox, for clients that need an address. Any program on
 * the host can connect to it while it is open. Up to 128 connections are served at once, and others wait.
 */
public final class PortForward implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 128;
    private static final int BUFFER_BYTES = 64 << 10;

    private final Sandbox sandbox;
    private final int port;
    private final ServerSocketChannel listener;
    private final Semaphore vacancies = new Semaphore(MAX_CONNECTIONS);
    private final Set<Closeable> open = ConcurrentHashMap.newKeySet();

    private PortForward(Sandbox sandbox, int port, ServerSocketChannel listener) {
        this.sandbox = sandbox;
        this.port = port;
        this.listener = listener;
    }

    /**
     * Opens a free port of the host. A client is reset if nothing listens on the sandbox's port at that moment.
     *
     * @throws SandboxException {@code UNSUPPORTED} unless {@link Sandbox#canConnect()}
     * @throws UncheckedIOException if the host has no port to give
     */
    public static PortForward open(Sandbox sandbox, int port) {
        if (port < 1 || port > 0xFFFF) {
            throw new IllegalArgumentException("A port is from 1 to 65,535, not " + port + ".");
        }
        if (!sandbox.canConnect()) {
            throw SandboxException.unsupported("connect to a port in a sandbox");
        }
        try {
            PortForward forward = new PortForward(sandbox, port, ServerSocketChannel.open());
            try {
                forward.listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), MAX_CONNECTIONS);
            } catch (IOException e) {
                forward.close();
                throw e;
            }
            forward.spawn(forward::acceptAll);
            return forward;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the host's end. */
    public InetSocketAddress address() {
        return (InetSocketAddress) listener.socket().getLocalSocketAddress();
    }

    /** Closes the host's port and every connection through it. */
    @Override
    public void close() {
        closeQuietly(listener);
        open.forEach(PortForward::closeQuietly);
    }

    private void acceptAll() {
        try {
            while (true) {
                vacancies.acquireUninterruptibly();
                SocketChannel client = listener.accept();
                spawn(() -> serve(client));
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
            try (PortConnection server = sandbox.connect(port)) {
                relay(client, server);
            }
        } catch (IOException | SandboxException | InterruptedException ignored) {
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
                Thread inward = spawn(() -> copyInward(client, server));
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
                    server.write(buffer.flip());
                } catch (IOException e) {
                    return;
                }
            }
            server.shutdownOutput();
        } catch (IOException e) {
            closeQuietly(server);
        }
    }

    private static void copy(ByteChannel from, SocketChannel to) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
        while (from.read(buffer.clear()) >= 0) {
            for (buffer.flip(); buffer.hasRemaining(); ) {
                to.write(buffer);
            }
        }
    }

    private Thread spawn(Runnable work) {
        Thread thread = new Thread(work, "rivumi-forward-" + sandbox.id());
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private static void closeQuietly(Closeable resource) {
        try {
            resource.close();
        } catch (IOException ignored) {
            // Whatever it led to has gone.
        }
    }
}
