package dev.rivumi.sandbox.docker;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.function.Consumer;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** Gives OkHttp sockets that are channels underneath, so that an interrupt ends a wait. OkHttp connects them itself. */
final class EngineSockets extends SocketFactory {
    private final @Nullable Path unixSocket;
    private final Consumer<Socket> onCreation;

    EngineSockets(@Nullable Path unixSocket, Consumer<Socket> onCreation) {
        this.unixSocket = unixSocket;
        this.onCreation = onCreation;
    }

    @Override
    public Socket createSocket() throws IOException {
        Socket socket = unixSocket != null
                ? new UnixSocket(unixSocket)
                : SocketChannel.open().socket();
        onCreation.accept(socket);
        if (unixSocket == null) {
            socket.setTcpNoDelay(true); // The guest's frames are small, and each is waited for.
        }
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw new UnsupportedOperationException();
    }
}
