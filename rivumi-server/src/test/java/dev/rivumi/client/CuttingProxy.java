package dev.rivumi.client;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Relays TCP to a server, and cuts each connection in the middle of the marker's n-th appearance in the answers. */
final class CuttingProxy implements AutoCloseable {
    final AtomicInteger cuts = new AtomicInteger();

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final URI target;
    private final String marker;
    private final int appearance;
    private final int mostCuts;

    CuttingProxy(URI target, String marker, int appearance, int mostCuts) throws IOException {
        this.target = target;
        this.marker = marker;
        this.appearance = appearance;
        this.mostCuts = mostCuts;
        start(this::accept);
    }

    URI uri() {
        return URI.create("http://127.0.0.1:" + listener.getLocalPort());
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }

    private Void accept() throws IOException {
        while (true) {
            Socket client = listener.accept();
            start(() -> relay(client));
        }
    }

    private Void relay(Socket client) throws IOException {
        try (client;
                Socket server = new Socket(target.getHost(), target.getPort())) {
            start(() -> client.getInputStream().transferTo(server.getOutputStream()));
            StringBuilder relayed = new StringBuilder();
            int seen = 0;
            for (int next; (next = server.getInputStream().read()) >= 0; ) {
                relayed.append((char) next);
                boolean found = relayed.indexOf(marker, relayed.length() - marker.length()) >= 0;
                if (found && ++seen == appearance && cuts.get() < mostCuts) {
                    cuts.incrementAndGet();
                    return null;
                }
                client.getOutputStream().write(next);
            }
            return null;
        }
    }

    /** A relay ends with an exception whenever either side hangs up. */
    private void start(Callable<?> work) {
        Future<?> unused = threads.submit(work);
    }
}
