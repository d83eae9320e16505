package dev.rivumi.sandbox;

import java.io.IOException;
import java.nio.channels.SocketChannel;

/** The host's end of {@link Sandbox#tunnel}. */
@FunctionalInterface
public interface TunnelTarget {
    /**
     * Returns a connected, blocking channel, which the tunnel then owns. Called on the tunnel's threads, perhaps several
     * at once, so it must be thread-safe and must not wait long.
     *
     * @throws IOException to refuse; the connection in the sandbox is then reset
     */
    SocketChannel connect() throws IOException;
}
