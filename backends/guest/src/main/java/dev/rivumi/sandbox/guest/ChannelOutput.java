package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The bytes that a caller sends to a command or a port. Closing it ends this direction only, and never waits for a writer. */
final class ChannelOutput extends OutputStream {
    private final Channel channel;
    private final AtomicBoolean open;

    ChannelOutput(Channel channel, boolean open) {
        this.channel = channel;
        this.open = new AtomicBoolean(open);
    }

    /** Restates a failure of the sandbox for callers of streams and channels. */
    static IOException asIoFailure(SandboxException failure) {
        IOException restated = failure.kind() == SandboxException.Kind.INTERRUPTED
                ? new InterruptedIOException(failure.getMessage())
                : new IOException(failure.getMessage());
        restated.initCause(failure);
        return restated;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        write(ByteBuffer.wrap(bytes, offset, length));
    }

    synchronized void write(ByteBuffer bytes) throws IOException {
        try {
            while (bytes.hasRemaining()) {
                if (!open.get()) {
                    throw new IOException("This stream into the sandbox is closed.");
                }
                if (!channel.sendData(Frame.nextPayload(bytes))) {
                    throw new IOException("The sandbox's end of this stream is gone.");
                }
            }
        } catch (SandboxException e) {
            throw asIoFailure(e);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            if (open.getAndSet(false)) {
                channel.sendIfOpen(Frame.Type.EOF, List.of());
            }
        } catch (SandboxException e) {
            throw asIoFailure(e);
        }
    }
}
