package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.PortConnection;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedChannelException;
import java.util.List;

/** A connection that the host made to a port in the sandbox. It needs no thread. */
final class InwardConnection implements PortConnection {
    private static final int ECONNREFUSED = 111;
    private static final int ETIMEDOUT = 110;
    private static final int EMFILE = 24;

    /** Only a connection that is being read gets the heap to read ahead in. */
    private static final int FRAMES_BEFORE_BULK = 32;

    private final Channel channel;
    private final ChannelOutput output;
    private ByteBuffer unread = ByteBuffer.allocate(0);
    private long framesTaken;
    private boolean readAll;
    private boolean reset;
    private volatile boolean closed;

    private InwardConnection(Channel channel) {
        this.channel = channel;
        this.output = new ChannelOutput(channel, true);
    }

    static PortConnection open(GuestLink link, int port) {
        if (port < 1 || port > 0xFFFF) {
            throw new IllegalArgumentException("A port is from 1 to 65,535, not " + port + ".");
        }
        Channel channel = link.open(Frame.Type.CONNECT, List.of(Integer.toString(port)));
        try {
            Frame answer = channel.take(link.newBudget(), Frame.Type.READY, Frame.Type.END);
            if (answer.type() == Frame.Type.END) {
                throw refusal(answer.number(), port);
            }
            return new InwardConnection(channel);
        } catch (SandboxException e) {
            channel.close();
            throw e;
        }
    }

    private static SandboxException refusal(int errno, int port) {
        return switch (errno) {
            case ECONNREFUSED ->
                new SandboxException(
                        Kind.NOT_FOUND,
                        "Nothing listens on port " + port + " in the sandbox. Start the server, and give it time.");
            case ETIMEDOUT ->
                new SandboxException(
                        Kind.TIMED_OUT, "The server on port " + port + " in the sandbox is not accepting connections.");
            case EMFILE ->
                new SandboxException(
                        Kind.LIMIT_EXCEEDED, "Too many connections into the sandbox are open. Close some.");
            default ->
                new SandboxException(
                        Kind.FAILED, "Cannot connect to port " + port + " in the sandbox (errno " + errno + ").");
        };
    }

    @Override
    public synchronized int read(ByteBuffer into) throws IOException {
        checkOpen();
        while (into.hasRemaining() && !unread.hasRemaining()) {
            if (readAll) {
                return -1;
            }
            receive();
        }
        int count = Math.min(into.remaining(), unread.remaining());
        into.put(unread.slice(unread.position(), count));
        unread.position(unread.position() + count);
        return count;
    }

    private void receive() throws IOException {
        if (reset) {
            throw new IOException("The connection was reset in the sandbox.");
        }
        channel.recycle(unread.array());
        unread = ByteBuffer.allocate(0);
        Frame frame;
        try {
            if (++framesTaken == FRAMES_BEFORE_BULK) {
                channel.readAhead();
            }
            frame = channel.poll(WaitBudget.endless(), Frame.Type.DATA, Frame.Type.EOF, Frame.Type.END);
        } catch (SandboxException e) {
            throw ChannelOutput.asIoFailure(e);
        }
        if (frame == null || closed) {
            throw new AsynchronousCloseException();
        }
        switch (frame.type()) {
            case DATA -> unread = ByteBuffer.wrap(frame.payload());
            case EOF -> readAll = true;
            default -> reset = true;
        }
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
        checkOpen();
        int count = bytes.remaining();
        output.write(bytes);
        return count;
    }

    @Override
    public void shutdownOutput() throws IOException {
        checkOpen();
        output.close();
    }

    @Override
    public boolean isOpen() {
        return !closed;
    }

    @Override
    public void close() {
        closed = true;
        channel.hangUp();
    }

    private void checkOpen() throws ClosedChannelException {
        if (closed) {
            throw new ClosedChannelException();
        }
    }
}
