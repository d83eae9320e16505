package dev.rivumi.server;

import dev.rivumi.jetty.io.Connection;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The connections on which no admitted call is in progress. When they are too many the oldest is closed, so clients
 * without a key, however slow, can neither grow the server nor keep a newcomer out. Thread-safe.
 */
final class UnadmittedConnections implements Connection.Listener {
    static final int SIZE = 1_024;

    private final Set<Connection> waiting = new LinkedHashSet<>();

    @Override
    public void onOpened(Connection connection) {
        enter(connection);
    }

    @Override
    public void onClosed(Connection connection) {
        leave(connection);
    }

    void enter(Connection connection) {
        Connection oldest;
        synchronized (this) {
            if (!connection.getEndPoint().isOpen() || !waiting.add(connection) || waiting.size() <= SIZE) {
                return;
            }
            oldest = waiting.iterator().next();
            waiting.remove(oldest);
        }
        oldest.getEndPoint().close();
    }

    synchronized void leave(Connection connection) {
        waiting.remove(connection);
    }
}
