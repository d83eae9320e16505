package dev.rivumi.sandbox.cloudflare;

import dev.rivumi.sandbox.cloudflare.WorkerClient.Tries;
import dev.rivumi.sandbox.internal.ByteStreams;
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
    /** The most that one call carries, as in the Worker. */
    static final int MAX_PART_BYTES = 1 << 20;

    /** The pauses between these tries add up to about a minute. The Worker answers within 20 s, if only with nothing. */
    private static final Tries TRIES = new Tries(18, Duration.ofSeconds(45));

    private final WorkerClient worker;
    private final String container;
    private final Direction receiving = new Direction();
    private final Direction sending = new Direction();
    private volatile String lastWords = "";
    private InputStream unread = InputStream.nullInputStream();
    private long received;
    private long partsSent;

    GuestStream(WorkerClient worker, String container) {
        this.worker = worker;
        this.container = container;
    }

    /** Returns the start of the output, or less of it after about a minute of silence. Closing does not interrupt this. */
    byte[] firstBytes(int count) throws IOException {
        ByteArrayOutputStream start = new ByteArrayOutputStream();
        for (int silences = 0; silences < 3 && start.size() < count; ) {
            byte[] part = worker.download(output(start.size()), TRIES, MAX_PART_BYTES);
            start.write(part, 0, Math.min(part.length, count - start.size()));
            silences += part.length == 0 ? 1 : 0;
        }
        return start.toByteArray();
    }

    InputStream fromGuest(long offset) {
        received = offset;
        return ByteStreams.input(this::receive, () -> {});
    }

    OutputStream toGuest() {
        return ByteStreams.output(this::send, () -> {});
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

    private Request.Builder output(long offset) {
        return request("output", offset).header("Accept", "application/octet-stream");
    }

    private Request.Builder request(String direction, long position) {
        return worker.request(worker.url("containers", container, direction, Long.toString(position)));
    }

    private int receive(byte[] into, int offset, int length) throws IOException {
        while (unread.available() == 0) {
            byte[] part = receiving.call(output(received));
            received += part.length;
            unread = new ByteArrayInputStream(part);
        }
        return unread.read(into, offset, length);
    }

    private void send(byte[] bytes, int offset, int length) throws IOException {
        for (int sent = 0; sent < length; sent += MAX_PART_BYTES) {
            RequestBody part = RequestBody.create(bytes, null, offset + sent, Math.min(length - sent, MAX_PART_BYTES));
            sending.call(request("input", partsSent++).put(part));
        }
    }

    /** Makes one call at a time, which closing interrupts. */
    private final class Direction {
        private @Nullable Thread caller;
        private boolean closed;

        byte[] call(Request.Builder request) throws IOException {
            enter();
            try {
                return worker.download(request, TRIES, MAX_PART_BYTES);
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
