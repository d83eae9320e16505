package dev.rivumi.runtime.sandboxes;

import dev.rivumi.sandbox.PortConnection;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A connection whose traffic counts as use of the sandbox. A silent one does not keep it alive. */
record IdleTimedConnection(PortConnection connection, IdleTimer idleTimer) implements PortConnection {
    @Override
    public int read(ByteBuffer into) throws IOException {
        int count = connection.read(into);
        idleTimer.noteUse();
        return count;
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
        idleTimer.noteUse();
        return connection.write(bytes);
    }

    @Override
    public void shutdownOutput() throws IOException {
        connection.shutdownOutput();
    }

    @Override
    public boolean isOpen() {
        return connection.isOpen();
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }
}
