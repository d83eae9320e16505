package dev.rivumi.gateway;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ServerSocketFactory;

/** A server on loopback that records what it is sent and answers with whatever bytes a test chooses. */
final class StubServer implements Closeable {
    @FunctionalInterface
    interface Answer {
        void to(Wire.Message request, Wire wire) throws Exception;
    }

    final List<Wire.Message> requests = new CopyOnWriteArrayList<>();
    final List<Socket> connections = new CopyOnWriteArrayList<>();
    volatile Answer answer = (request, wire) -> wire.reply(200, "ok");
    private final ServerSocket listener;

    StubServer() throws IOException {
        this(ServerSocketFactory.getDefault());
    }

    StubServer(ServerSocketFactory factory) throws IOException {
        listener = factory.createServerSocket(0, 1_024, InetAddress.getLoopbackAddress());
        background(() -> {
            while (true) {
                Socket socket = listener.accept();
                connections.add(socket);
                background(() -> serve(socket));
            }
        });
    }

    /** Runs a task that ends when one of its sockets is closed. */
    static void background(AutoCloseable task) {
        Thread thread = new Thread(() -> {
            try {
                task.close();
            } catch (Exception closed) {
                // The test sees the effect on its own end.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    int port() {
        return listener.getLocalPort();
    }

    String authority() {
        return "127.0.0.1:" + port();
    }

    String url() {
        return "http://" + authority();
    }

    Proxy asProxy() {
        return new Proxy(Proxy.Type.HTTP, listener.getLocalSocketAddress());
    }

    Wire.Message last() {
        return requests.get(requests.size() - 1);
    }

    private void serve(Socket socket) throws Exception {
        try (Wire wire = new Wire(socket)) {
            while (true) {
                Wire.Message request = wire.read();
                requests.add(request);
                answer.to(request, wire);
            }
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : connections) {
            socket.close();
        }
    }
}
