package dev.rivumi.gateway.http;

import dev.rivumi.core.internal.Deadline;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Stands in for socketpair(2), which Java lacks. A Unix socket would leave its file behind after SIGKILL, so this uses a
 * loopback listener, and keeps only the connection whose other end it holds itself.
 */
final class SocketPairs implements Closeable {
    /** Two blocking channels, connected to each other. */
    record Pair(SocketChannel near, SocketChannel far) {}

    private static final int BACKLOG = 1_024;
    private static final int TIMEOUT_MILLIS = 5_000;
    private static final long PAUSE_NANOS = 100_000;

    private final ServerSocketChannel listener;

    SocketPairs() throws IOException {
        listener = ServerSocketChannel.open();
        try {
            listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), BACKLOG);
            // Were it blocking, one caller's interrupt would close it for all.
            listener.configureBlocking(false);
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    SocketAddress address() throws IOException {
        return listener.getLocalAddress();
    }

    synchronized Pair open() throws IOException {
        dropStrangers();
        SocketChannel near = SocketChannel.open();
        try {
            near.socket().setTcpNoDelay(true);
            near.socket().connect(address(), TIMEOUT_MILLIS);
            return new Pair(near, acceptFrom(near.getLocalAddress()));
        } catch (IOException e) {
            near.close();
            throw e;
        }
    }

    /** Empties the backlog, which other processes could have filled. */
    private void dropStrangers() throws IOException {
        for (int i = 0; i <= BACKLOG; i++) {
            SocketChannel stranger = listener.accept();
            if (stranger == null) {
                break;
            }
            stranger.close();
        }
    }

    private SocketChannel acceptFrom(SocketAddress ours) throws IOException {
        Deadline deadline = Deadline.after(Duration.ofMillis(TIMEOUT_MILLIS));
        while (!deadline.passed()) {
            SocketChannel accepted = listener.accept();
            if (accepted == null) {
                LockSupport.parkNanos(PAUSE_NANOS); // Rare: our own connection is nearly always queued by now.
            } else if (ours.equals(accepted.getRemoteAddress())) {
                return accepted;
            } else {
                accepted.close();
            }
        }
        throw new SocketTimeoutException("Another process is flooding the gateway's private loopback port.");
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
