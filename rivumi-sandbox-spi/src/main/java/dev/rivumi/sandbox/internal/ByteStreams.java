package dev.rivumi.sandbox.internal;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** Makes a stream of one method. Before Java 19, those of {@code Channels} let a waiting read block a socket's writes. */
public final class ByteStreams {
    /** Reads as {@link InputStream#read(byte[], int, int)} does, but is never asked for no bytes. */
    public interface Source {
        int read(byte[] into, int offset, int length) throws IOException;
    }

    public interface Sink {
        void write(byte[] bytes, int offset, int length) throws IOException;
    }

    private ByteStreams() {}

    public static InputStream input(Source source, Closeable onClose) {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return length == 0 ? 0 : source.read(into, offset, length);
            }

            @Override
            public void close() throws IOException {
                onClose.close();
            }
        };
    }

    public static OutputStream output(Sink sink, Closeable onClose) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                sink.write(bytes, offset, length);
            }

            @Override
            public void close() throws IOException {
                onClose.close();
            }
        };
    }

    /** Closing it leaves the channel open. */
    public static OutputStream output(WritableByteChannel channel) {
        return output((bytes, offset, length) -> writeAll(channel, ByteBuffer.wrap(bytes, offset, length)), () -> {});
    }

    static void writeAll(WritableByteChannel channel, ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    public static void closeQuietly(Closeable resource) {
        try {
            resource.close();
        } catch (IOException ignored) {
            // Whatever it led to has gone.
        }
    }
}
