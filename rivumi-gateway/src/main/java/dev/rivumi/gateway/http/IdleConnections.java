package dev.rivumi.gateway.http;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The connections on the TCP port that no run is using. When there are too many, the oldest goes: refusing the newest
 * would let idle connections lock every run out.
 */
final class IdleConnections implements ClientSocket.Owner {
    static final int SIZE = 1_024;

    private final Set<ClientSocket> sockets = new LinkedHashSet<>();

    @Override
    public boolean adopt(ClientSocket socket) {
        ClientSocket oldest = null;
        synchronized (sockets) {
            if (socket.isOpen() && sockets.add(socket) && sockets.size() > SIZE) {
                oldest = sockets.iterator().next();
                sockets.remove(oldest);
            }
        }
        if (oldest != null) {
            oldest.close();
        }
        return true;
    }

    @Override
    public void setInUse(ClientSocket socket, boolean inUse) {
        if (inUse) {
            forget(socket);
        } else {
            adopt(socket);
        }
    }

    @Override
    public void forget(ClientSocket socket) {
        synchronized (sockets) {
            sockets.remove(socket);
        }
    }
}
