package dev.rivumi.testkit.sandbox;

import dev.rivumi.sandbox.TunnelTarget;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A real port on the host's loopback, so that a fake program can reach the target with any client library. */
final class FakeTunnel implements AutoCloseable {
    private final ServerSocketChannel listener;
    private final TunnelTarget target;
    private final Set<Channel> open = ConcurrentHashMap.newKeySet();

    FakeTunnel(TunnelTarget target) throws IOException {
        this.target = target;
        this.listener = ServerSocketChannel.open()
                .bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 1024);
    }

    InetSocketAddress start() throws IOException {
        background(this::accept);
        return (InetSocketAddress) listener.getLocalAddress();
    }

    @Override
    public void close() {
        release(listener);
        open.forEach(this::release);
    }

    private void accept() {
        try {
            while (listener.isOpen()) {
                SocketChannel inside = track(listener.accept());
                background(() -> join(inside));
            }
        } catch (IOException ended) {
            close();
        }
    }

    private void join(SocketChannel inside) {
        try {
            inside.setOption(StandardSocketOptions.TCP_NODELAY, true);
            SocketChannel outside = track(target.connect());
            Thread upward = background(() -> pump(inside, outside));
            pump(outside, inside);
            upward.join();
            release(outside);
            release(inside);
        } catch (IOException | InterruptedException | RuntimeException refused) {
            reset(inside);
        }
    }

    private void pump(SocketChannel from, SocketChannel to) {
        ByteBuffer buffer = ByteBuffer.allocate(16 << 10);
        try {
            while (from.read(buffer) >= 0) {
                for (buffer.flip(); buffer.hasRemaining(); ) {
                    to.write(buffer);
                }
                buffer.clear();
            }
            to.shutdownOutput();
        } catch (IOException broken) {
            reset(from);
            reset(to);
        }
    }

    private SocketChannel track(SocketChannel channel) {
        open.add(channel);
        if (!listener.isOpen()) {
            release(channel);
        }
        return channel;
    }

    private void reset(SocketChannel channel) {
        try (channel) {
            channel.setOption(StandardSocketOptions.SO_LINGER, 0);
        } catch (IOException | UnsupportedOperationException ignored) {
            // It is closed already, or is of a kind that has no reset.
        }
        open.remove(channel);
    }

    private void release(Channel channel) {
        open.remove(channel);
        try {
            channel.close();
        } catch (IOException ignored) {
            // Nothing more can be done with it.
        }
    }

    private static Thread background(Runnable task) {
        Thread thread = new Thread(task, "fake-tunnel");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
