package dev.rivumi.sandbox.microvm;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** The two directions of a socket. With the JDK's own streams, before Java 19, a waiting read blocks writes. */
final class GuestStreams {
    private GuestStreams() {}

    /** Waits for the guest's first bytes, so that a boot has one deadline, and leaves the channel blocking. */
    static InputStream awaitInput(SocketChannel channel, VmStartup startup) throws IOException {
        ByteBuffer first = ByteBuffer.allocate(1);
        channel.configureBlocking(false);
        // At the stream's end the monitor is about to exit, and the wait then says why.
        startup.await("its guest spoke", () -> channel.read(first) > 0 ? first.flip() : null);
        channel.configureBlocking(true);
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (length > 0 && first.hasRemaining()) {
                    bytes[offset] = first.get();
                    return 1;
                }
                return channel.read(ByteBuffer.wrap(bytes, offset, length));
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }

    /** Closing it leaves the channel open: vsock has no half-close, and the machine is killed rather than asked to go. */
    static OutputStream output(SocketChannel channel) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length);
                while (rest.hasRemaining()) {
                    channel.write(rest);
                }
            }
        };
    }
}
