package dev.rivumi.sandbox;

import java.io.IOException;
import java.nio.channels.ByteChannel;

/**
 * A connection to a port inside a sandbox. As on a blocking socket, a read waits for bytes and a write waits until it has taken them all,
 * and one thread may do each at once. A reset, an interrupt and the end of the sandbox are each an {@link IOException},
 * never the end of the stream. What was written before {@link #close} is still delivered.
 */
public interface PortConnection extends ByteChannel {
    /**
     * Tells the other side that nothing more will be written. Reading goes on.
     *
     * @throws IOException if the connection is closed
     */
    void shutdownOutput() throws IOException;
}
