package dev.rivumi.sandbox.cloudflare;

import dev.rivumi.sandbox.cloudflare.WorkerClient.Tries;
import dev.rivumi.sse.FileStreamDecoder;
import dev.rivumi.sse.SseOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/**
 * The guest's standard streams, as calls to the Worker. Input goes in numbered parts and output is asked for by offset,
 * so a call that fails is repeated and no byte is lost or doubled. One thread may use each direction.
 */
final class GuestStream {
    /** The most that one call carries, as in the Worker and the wrapper. */
    static final int MAX_PART_BYTES = 4 << 20;

    /** The pauses between these tries add up to about a minute. The wrapper answers within 20 s, if only with nothing. */
    private static final Tries TRIES = new Tries(18, Duration.ofSeconds(45));

    private static final SseOptions FRAMING = SseOptions.strict().withMaxStreamBytes(2L * MAX_PART_BYTES);

    private final WorkerClient worker;
    private final String route;
    private final Direction receiving = new Direction();
    private final Direction sending = new Direction();
    private volatile String lastWords = "";

    GuestStream(WorkerClient worker, String container) {
        this.worker = worker;
        this.route = "rivumi/containers/" + container;
    }

    InputStream fromGuest() {
        return new Receiver();
    }

    OutputStream toGuest() {
        return new Sender();
    }

    /** Returns why the stream broke. */
    String lastWords() {
        return lastWords;
    }

    /** Ends both directions, and any call in progress. */
    void close() {
        receiving.close();
        sending.close();
    }

    private final class Receiver extends InputStream {
        private InputStream part = InputStream.nullInputStream();
        private long received;

        @Override
        public int read() throws IOException {
            return nonEmptyPart().read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return length == 0 ? 0 : nonEmptyPart().read(bytes, offset, length);
        }

        private InputStream nonEmptyPart() throws IOException {
            while (part.available() == 0) {
                byte[] bytes = receiving.call(worker.request(route + "/output/" + received), body -> {
                    ByteArrayOutputStream decoded = new ByteArrayOutputStream();
                    FileStreamDecoder.decode(body, decoded, MAX_PART_BYTES, FRAMING);
                    return decoded.toByteArray();
                });
                received += bytes.length;
                part = new ByteArrayInputStream(bytes);
            }
            return part;
        }
    }

    private final class Sender extends OutputStream {
        private long parts;

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int sent = 0; sent < length; sent += MAX_PART_BYTES) {
                RequestBody part =
                        RequestBody.create(bytes, null, offset + sent, Math.min(length - sent, MAX_PART_BYTES));
                sending.call(worker.request(route + "/input/" + parts++).put(part), body -> true);
            }
        }
    }

    /** Makes one call at a time, which closing interrupts. */
    private final class Direction {
        private @Nullable Thread caller;
        private boolean closed;

        <T> T call(Request.Builder request, WorkerClient.BodyReader<T> reader) throws IOException {
            enter();
            try {
                return worker.call(request, TRIES, reader);
            } catch (IOException e) {
                lastWords = worker.describe(e);
                throw e;
            } finally {
                leave();
            }
        }

        synchronized void close() {
            closed = true;
            if (caller != null) {
                caller.interrupt();
            }
        }

        private synchronized void enter() throws IOException {
            if (closed) {
                throw new IOException("The stream is closed.");
            }
            caller = Thread.currentThread();
        }

        private synchronized void leave() {
            caller = null;
        }
    }
}
