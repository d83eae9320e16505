package dev.rivumi.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.gateway.transcript.Tape;
import dev.rivumi.jetty.http.HttpFields;
import dev.rivumi.jetty.http.HttpHeader;
import dev.rivumi.jetty.http.HttpVersion;
import dev.rivumi.jetty.io.Content;
import dev.rivumi.jetty.io.EofException;
import dev.rivumi.jetty.server.Request;
import dev.rivumi.jetty.server.Response;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import okio.Buffer;
import okio.Okio;
import okio.Source;
import org.jspecify.annotations.Nullable;

/** One request and its reply, with blocking calls. A write waits for the client, which is the back-pressure. */
final class Exchange {
    /**
     * Just under two loopback segments, since a power of two spills a few bytes into one more. Each thread keeps a
     * native buffer as large as its largest write.
     */
    static final int WRITE_BYTES = 127 << 10;

    private static final int READ_BYTES = 8 << 10;
    private static final Duration LINGER = Duration.ofSeconds(3);

    private final Request request;
    private final Response response;
    private final ClientSocket socket;
    private final Source body;
    private volatile boolean bodyEnded;
    private volatile boolean failed;
    private volatile Optional<Tape> tape = Optional.empty();

    Exchange(Request request, Response response) {
        this.request = request;
        this.response = response;
        this.body = Okio.source(Content.Source.asInputStream(request));
        this.socket =
                (ClientSocket) request.getConnectionMetaData().getConnection().getEndPoint();
        // While neither a read nor a write is waiting, it is the upstream's timeout that counts.
        request.addIdleTimeoutListener(timeout -> false);
    }

    Request request() {
        return request;
    }

    /** Has both bodies copied as they pass. */
    void copyTo(Tape newTape) {
        tape = Optional.of(newTape);
    }

    ClientSocket socket() {
        return socket;
    }

    String method() {
        return request.getMethod();
    }

    /** The path as it was sent, still percent-encoded. */
    String path() {
        return Objects.requireNonNullElse(request.getHttpURI().getPath(), "");
    }

    /** The query as it was sent. */
    @Nullable
    String query() {
        return request.getHttpURI().getQuery();
    }

    /** A request header, or the empty string. */
    String header(String name) {
        return Objects.requireNonNullElse(request.getHeaders().get(name), "");
    }

    /** The size of the request's body, or -1 if it is not known yet. */
    long bodyLength() {
        return request.getLength() < 0 && header("Transfer-Encoding").isEmpty() ? 0 : request.getLength();
    }

    /** Moves some of the body to a buffer, and returns how many bytes, or -1 at its end. */
    long read(Buffer into) throws IOException {
        long count = body.read(into, READ_BYTES);
        bodyEnded = count < 0;
        tape.ifPresent(copy -> copy.onRequest(into, count));
        return count;
    }

    /** Most clients send all of a body before they read, and closing on them would lose the refusal. */
    void discardUnreadBody() throws IOException {
        if (bodyEnded || bodyLength() == 0) {
            return;
        }
        runAfter(LINGER, () -> {
            if (!bodyEnded) {
                socket.close();
            }
        });
        Buffer discarded = new Buffer();
        while (read(discarded) >= 0) {
            discarded.clear();
        }
    }

    HttpFields.Mutable replyHeaders() {
        return response.getHeaders();
    }

    boolean hasReplied() {
        return response.isCommitted();
    }

    /** Forgets the status and headers of a reply that has not been sent. */
    void resetReply() {
        response.reset();
    }

    void send(int status, String contentType, String body) throws IOException {
        send(status, contentType, body.getBytes(UTF_8));
    }

    void send(int status, String contentType, byte[] body) throws IOException {
        replyHeaders().put(HttpHeader.CONTENT_TYPE, contentType);
        begin(status, body.length);
        finish(body, body.length);
    }

    /** Sets up a reply of the given length, or of an unknown one if that is negative. Nothing is sent yet. */
    void begin(int status, long length) {
        response.setStatus(status);
        if (length >= 0) {
            replyHeaders().put(HttpHeader.CONTENT_LENGTH, length);
        } else if (request.getConnectionMetaData().getHttpVersion() == HttpVersion.HTTP_1_1) {
            // Also after "Connection: close", where Jetty would mark the end by closing and a cut would look like one.
            replyHeaders().put(HttpHeader.TRANSFER_ENCODING, "chunked");
        }
    }

    /** Sets up a reply that is all head, which is sent when the handler returns. */
    void beginWithoutBody(int status, long declaredLength) {
        response.setStatus(status);
        if (declaredLength >= 0) {
            replyHeaders().put(HttpHeader.CONTENT_LENGTH, declaredLength);
        }
    }

    void write(byte[] bytes, int length) throws IOException {
        int offset = 0;
        do {
            int count = Math.min(length - offset, WRITE_BYTES);
            write(false, ByteBuffer.wrap(bytes, offset, count));
            offset += count;
        } while (offset < length);
    }

    /** Writes the last bytes, and ends the reply cleanly. */
    void finish(byte[] bytes, int length) throws IOException {
        int early = Math.max(0, length - WRITE_BYTES);
        if (early > 0) {
            write(bytes, early);
        }
        boolean reusable = socket.stopWatching();
        write(true, ByteBuffer.wrap(bytes, early, length - early));
        if (!reusable) {
            socket.shutdownOutput();
        }
    }

    /** Whether a write to the client has failed. */
    boolean hasFailed() {
        return failed;
    }

    private void write(boolean last, ByteBuffer bytes) throws IOException {
        tape.ifPresent(copy -> copy.onReply(response.getStatus(), bytes, last));
        try {
            Content.Sink.write(response, last, bytes);
        } catch (IOException e) {
            failed = true;
            throw e;
        }
    }

    /** Runs a task, which may block, on another thread. */
    void runAfter(Duration delay, Runnable task) {
        Executor executor = request.getComponents().getExecutor();
        request.getComponents().getScheduler().schedule(() -> executor.execute(task), delay);
    }

    /** Drops the connection, so that the client cannot take what it has for a whole reply. */
    EofException abort() {
        tape.ifPresent(Tape::breakOff);
        socket.close();
        return new EofException("Cut by the gateway");
    }
}
