package dev.rivumi.sandbox.docker;

import dev.rivumi.sandbox.internal.ByteStreams;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import okio.Buffer;

/** A container's standard streams, which share one connection. Closing either stream ends that connection. */
final class ContainerStreams {
    private static final int STDERR = 2;
    private static final int ENGINE_ERROR = 3;
    private static final int KEPT_ERROR_BYTES = 4096;
    private static final int READ_BYTES = 128 << 10;

    private final Runnable disconnect;
    private final DataInputStream source;
    private final OutputStream sink;
    private final Object reading = new Object();
    private final Object writing = new Object();
    private final Buffer errors = new Buffer();
    private long leftOfFrame;
    private boolean frameIsError;

    ContainerStreams(InputStream source, OutputStream sink, Runnable disconnect) {
        this.source = new DataInputStream(new BufferedInputStream(source, READ_BYTES));
        this.sink = sink;
        this.disconnect = disconnect;
    }

    InputStream stdout() {
        return ByteStreams.input(
                (bytes, offset, length) -> {
                    synchronized (reading) {
                        return readOutput(bytes, offset, length);
                    }
                },
                this::close);
    }

    OutputStream stdin() {
        return ByteStreams.output(
                (bytes, offset, length) -> {
                    synchronized (writing) {
                        sink.write(bytes, offset, length);
                        sink.flush();
                    }
                },
                this::close);
    }

    /** Returns the end of what has come on standard error. */
    String stderr() {
        synchronized (errors) {
            return errors.snapshot().utf8();
        }
    }

    void close() {
        disconnect.run();
    }

    /** A frame is a byte for the stream, three zeros, a length of four bytes, and that many bytes. */
    private int readOutput(byte[] bytes, int offset, int length) throws IOException {
        while (leftOfFrame == 0 || frameIsError) {
            if (leftOfFrame > 0) {
                byte[] words = new byte[KEPT_ERROR_BYTES];
                keepErrors(words, readOfFrame(words, 0, words.length));
                continue;
            }
            int stream = source.read();
            if (stream < 0) {
                return -1;
            }
            if (stream > ENGINE_ERROR || source.readByte() != 0 || source.readShort() != 0) {
                throw new IOException("The engine's stream is not framed.");
            }
            frameIsError = stream >= STDERR;
            leftOfFrame = Integer.toUnsignedLong(source.readInt());
        }
        return readOfFrame(bytes, offset, length);
    }

    private int readOfFrame(byte[] bytes, int offset, int length) throws IOException {
        int count = source.read(bytes, offset, (int) Math.min(length, leftOfFrame));
        if (count < 0) {
            throw new EOFException("The engine's stream ended inside a frame.");
        }
        leftOfFrame -= count;
        return count;
    }

    private void keepErrors(byte[] bytes, int count) throws EOFException {
        synchronized (errors) {
            errors.write(bytes, 0, count).skip(Math.max(0, errors.size() - KEPT_ERROR_BYTES));
        }
    }
}
