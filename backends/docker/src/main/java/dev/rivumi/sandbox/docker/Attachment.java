package dev.rivumi.sandbox.docker;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import okio.Buffer;
import okio.BufferedSink;
import okio.BufferedSource;

/** A container's standard streams, which share one connection. Closing either stream ends that connection. */
final class Attachment {
    private static final int STDERR = 2;
    private static final int ENGINE_ERROR = 3;
    private static final int KEPT_ERROR_BYTES = 4096;

    private final Closeable connection;
    private final BufferedSource source;
    private final BufferedSink sink;
    private final Object reading = new Object();
    private final Object writing = new Object();
    private final Buffer errors = new Buffer();
    private long leftOfFrame;
    private boolean frameIsError;

    Attachment(Duplex duplex) {
        this.connection = duplex.connection();
        this.source = duplex.source();
        this.sink = duplex.sink();
    }

    InputStream stdout() {
        return new BulkInputStream() {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                synchronized (reading) {
                    return length == 0 ? 0 : readOutput(bytes, offset, length);
                }
            }

            @Override
            public void close() {
                Attachment.this.close();
            }
        };
    }

    OutputStream stdin() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                synchronized (writing) {
                    sink.write(bytes, offset, length).flush();
                }
            }

            @Override
            public void close() {
                Attachment.this.close();
            }
        };
    }

    /** Returns the end of what has come on standard error. */
    String stderr() {
        synchronized (errors) {
            return errors.snapshot().utf8();
        }
    }

    void close() {
        Duplex.closeQuietly(connection);
    }

    /** A frame is a byte for the stream, three zeros, a length of four bytes, and that many bytes. */
    private int readOutput(byte[] bytes, int offset, int length) throws IOException {
        while (leftOfFrame == 0 || frameIsError) {
            if (leftOfFrame > 0) {
                keepErrors(source.readByteArray(Math.min(leftOfFrame, KEPT_ERROR_BYTES)));
            } else if (source.exhausted()) {
                return -1;
            } else {
                int stream = source.readIntLe();
                if (stream < 0 || stream > ENGINE_ERROR) {
                    throw new IOException("The engine's stream is not framed.");
                }
                frameIsError = stream >= STDERR;
                leftOfFrame = Integer.toUnsignedLong(source.readInt());
            }
        }
        source.require(1);
        int count = source.read(bytes, offset, (int) Math.min(length, leftOfFrame));
        leftOfFrame -= count;
        return count;
    }

    private void keepErrors(byte[] bytes) throws EOFException {
        leftOfFrame -= bytes.length;
        synchronized (errors) {
            errors.write(bytes).skip(Math.max(0, errors.size() - KEPT_ERROR_BYTES));
        }
    }
}
