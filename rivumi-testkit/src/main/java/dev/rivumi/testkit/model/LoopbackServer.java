package dev.rivumi.testkit.model;

import static dev.rivumi.sandbox.internal.ByteStreams.closeQuietly;

import dev.rivumi.sandbox.internal.ByteStreams;
import dev.rivumi.sandbox.internal.SandboxThreads;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Serves HTTP/1.1 on plain sockets, so that a reply can stop at any byte and no library can clash with an application's. */
final class LoopbackServer implements AutoCloseable {
    /** With the usual 50, a burst of clients waits a second to connect. */
    private static final int BACKLOG = 4096;

    private final ServerSocket listener;
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(SandboxThreads.named("scripted-model"));

    LoopbackServer() throws IOException {
        listener = new ServerSocket(0, BACKLOG, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    }

    int port() {
        return listener.getLocalPort();
    }

    void serve(Function<ModelRequest, ReplySender> model) {
        threads.execute(() -> {
            try {
                while (!listener.isClosed()) {
                    admit(listener.accept(), model);
                }
            } catch (IOException closed) {
                closeQuietly(listener);
            }
        });
    }

    @Override
    public void close() {
        closeQuietly(listener);
        threads.shutdown();
        connections.forEach(ByteStreams::closeQuietly);
        try {
            threads.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void admit(Socket socket, Function<ModelRequest, ReplySender> model) {
        connections.add(socket);
        try {
            threads.execute(() -> converse(socket, model));
        } catch (RejectedExecutionException closed) {
            closeQuietly(socket);
        }
    }

    private void converse(Socket socket, Function<ModelRequest, ReplySender> model) {
        try (socket) {
            socket.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(socket.getInputStream());
            OutputStream out = new BufferedOutputStream(socket.getOutputStream());
            for (boolean open = true; open; ) {
                ModelRequest request = ModelRequestReader.read(in, out);
                open = model.apply(request).send(out)
                        && !request.header("Connection").orElse("").equalsIgnoreCase("close");
            }
        } catch (IOException clientHungUp) {
            // That is how every kept connection ends.
        } finally {
            connections.remove(socket);
        }
    }
}
