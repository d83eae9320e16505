package dev.rivumi.sandbox;

import dev.rivumi.sandbox.internal.LoopbackRelay;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/**
 * A port on the host's loopback that leads to a port inside a sandbox, for clients that need an address. Any program on
 * the host can connect to it while it is open. Up to 128 connections are served at once, and others wait.
 */
public final class PortForward implements AutoCloseable {
    private final LoopbackRelay relay;

    private PortForward(LoopbackRelay relay) {
        this.relay = relay;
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
            return new PortForward(new LoopbackRelay(
                    InetAddress.getLoopbackAddress(), "rivumi-forward-" + sandbox.id(), () -> sandbox.connect(port)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the host's end. */
    public InetSocketAddress address() {
        return relay.address();
    }

    /** Closes the host's port and every connection through it. */
    @Override
    public void close() {
        relay.close();
    }
}
