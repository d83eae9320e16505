package dev.rivumi.sandbox.docker;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;

/** Puts the private engine, which has no network, behind a loopback port that asks for a client certificate. */
final class TlsRelay implements AutoCloseable {
    private final SSLServerSocket server;

    TlsRelay(SSLContext tls, Path engine) throws IOException {
        server = (SSLServerSocket)
                tls.getServerSocketFactory().createServerSocket(0, 50, InetAddress.getLoopbackAddress());
        server.setNeedClientAuth(true);
        background(server, () -> {
            while (true) {
                Socket client = server.accept();
                Socket upstream = new UnixSocket(engine);
                upstream.connect(null, 0);
                background(upstream, () -> client.getInputStream().transferTo(upstream.getOutputStream()));
                background(client, () -> upstream.getInputStream().transferTo(client.getOutputStream()));
            }
        });
    }

    String host() {
        return "tcp://127.0.0.1:" + server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private static void background(Closeable afterwards, java.util.concurrent.Callable<Long> work) {
        Thread thread = new Thread(() -> {
            try (afterwards) {
                work.call();
            } catch (Exception ignored) {
                // One side has closed.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
