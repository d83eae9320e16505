package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.http.ClientSocket;
import dev.rivumi.gateway.http.Refusal;
import dev.rivumi.jetty.io.AbstractConnection;
import dev.rivumi.jetty.io.Connection;
import dev.rivumi.jetty.util.Blocker;
import dev.rivumi.jetty.util.BufferUtil;
import java.io.Closeable;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import okio.Buffer;
import okio.BufferedSource;
import okio.Okio;
import okio.Source;
import okio.Timeout;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a connection becomes after CONNECT: bytes both ways, counted, once its TLS hello has named the allowed host. */
final class ProxyTunnel extends AbstractConnection implements Connection.UpgradeTo {
    private static final Logger LOG = LoggerFactory.getLogger(ProxyTunnel.class);
    private static final int BUFFER_BYTES = 16 << 10;
    private static final int HTTPS_PORT = 443;
    private static final byte[] ACCESS_DENIED_ALERT = {21, 3, 3, 0, 2, 2, 49};

    @FunctionalInterface
    private interface Direction {
        void copy() throws IOException;
    }

    private final SandboxEgress sandbox;
    private final Destination destination;
    private final TunnelConnector.FarEnd farEnd;
    private final BufferedSource fromClient = Okio.buffer(new ClientSource());
    private final AtomicInteger openDirections = new AtomicInteger(2);

    ProxyTunnel(
            ClientSocket socket,
            Executor executor,
            SandboxEgress sandbox,
            Destination destination,
            TunnelConnector.FarEnd farEnd) {
        super(socket, executor);
        this.sandbox = sandbox;
        this.destination = destination;
        this.farEnd = farEnd;
    }

    static void closeQuietly(Closeable closeable) {
        try {
            closeable.close();
        } catch (IOException e) {
            LOG.debug("A socket did not close.", e);
        }
    }

    @Override
    public void onUpgradeTo(ByteBuffer early) {
        fromClient.getBuffer().write(BufferUtil.toArray(early));
    }

    @Override
    public void onOpen() {
        super.onOpen();
        getExecutor().execute(() -> run(this::copyToServer));
        getExecutor().execute(() -> run(this::copyToClient));
    }

    @Override
    public void onFillable() {
        // Reads wait on callbacks of their own.
    }

    @Override
    public boolean onIdleExpired(TimeoutException timeout) {
        close();
        return false;
    }

    private void run(Direction direction) {
        boolean clean = false;
        try {
            direction.copy();
            clean = true;
        } catch (Refusal refusal) {
            sandbox.denials().accept(refusal);
        } catch (IOException e) {
            LOG.debug("{}: a tunnel broke: {}", sandbox.attempt(), e.getClass().getName());
        } finally {
            if (!clean || openDirections.decrementAndGet() == 0) {
                close();
            }
        }
    }

    private void copyToServer() throws IOException {
        if (!fromClient.exhausted()) {
            checkOpening();
        }
        byte[] bytes = new byte[BUFFER_BYTES];
        for (int count = fromClient.read(bytes); count >= 0; count = fromClient.read(bytes)) {
            sandbox.meter().count(count);
            farEnd.socket().getOutputStream().write(bytes, 0, count);
        }
        farEnd.socket().shutdownOutput();
    }

    private void copyToClient() throws IOException {
        byte[] bytes = new byte[BUFFER_BYTES];
        for (int count = farEnd.source().read(bytes);
                count >= 0;
                count = farEnd.source().read(bytes)) {
            sandbox.meter().count(count);
            write(ByteBuffer.wrap(bytes, 0, count));
        }
        getEndPoint().shutdownOutput();
    }

    /** The 200 has gone out, so a refusal can be only an event and a TLS alert. */
    private void checkOpening() throws IOException {
        Optional<String> problem = problemWithOpening();
        if (problem.isPresent()) {
            getEndPoint().flush(ByteBuffer.wrap(ACCESS_DENIED_ALERT));
            throw new Refusal(
                    403,
                    "server_name_mismatch",
                    "A tunnel to " + destination + " was cut, since it " + problem.get()
                            + ". It must speak TLS with the allowed host as its server name.");
        }
    }

    private Optional<String> problemWithOpening() throws IOException {
        if (!ClientHello.mayStartWith(fromClient.getBuffer().getByte(0))) {
            return destination.port() == HTTPS_PORT ? Optional.of("did not start with TLS") : Optional.empty();
        }
        ClientHello hello;
        try {
            hello = ClientHello.read(fromClient.peek());
        } catch (ProtocolException e) {
            return Optional.of("sent a malformed TLS hello");
        }
        if (hello.encrypted()) {
            return Optional.of("hid its server name in an encrypted hello");
        }
        if (hello.serverName().isEmpty()) {
            // TLS has no way to name an address.
            return destination.address().isPresent() ? Optional.empty() : Optional.of("named no server");
        }
        String name = hello.serverName().get();
        return Destination.canonicalHost(name).equals(Optional.of(destination.host()))
                ? Optional.empty()
                : Optional.of("named the server " + Refusal.quote(name));
    }

    private void write(ByteBuffer bytes) throws IOException {
        try (Blocker.Callback written = Blocker.callback()) {
            getEndPoint().write(written, bytes);
            written.block();
        }
    }

    private final class ClientSource implements Source {
        private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).flip();

        @Override
        public long read(Buffer sink, long most) throws IOException {
            while (!buffer.hasRemaining()) {
                int count = getEndPoint().fill(buffer);
                if (count < 0) {
                    return -1;
                }
                if (count == 0) {
                    try (Blocker.Callback readable = Blocker.callback()) {
                        getEndPoint().fillInterested(readable);
                        readable.block();
                    }
                }
            }
            int count = sink.write(buffer.slice(buffer.position(), (int) Math.min(most, buffer.remaining())));
            buffer.position(buffer.position() + count);
            return count;
        }

        @Override
        public Timeout timeout() {
            return Timeout.NONE;
        }

        @Override
        public void close() {
            ProxyTunnel.this.close();
        }
    }
}
