package dev.rivumi.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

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
public final class ClientExchange {
    /** Is shown both bodies as they pass. */
    public interface Observer {
        /** The last {@code count} bytes of the buffer have been read; -1 is the request's end. */
        void onRequest(Buffer read, long count);

        void onReply(int status, ByteBuffer bytes, boolean last);

        void breakOff();
    }

    public static final String TEXT = "text/plain; charset=utf-8";

    /**
     * Just under two loopback segments, since a power of two spills a few bytes into one more. Each thread keeps a
     * native buffer as large as its largest write.
     */
    public static final int WRITE_BYTES = 127 << 10;

    private static final int READ_BYTES = 8 << 10;
    private static final Duration LINGER = Duration.ofSeconds(3);

    private final Request request;
    private final Response response;
    private final ClientSocket socket;
    private final Source body;
    private volatile boolean bodyEnded;
    private volatile boolean failed;
    private volatile Optional<Observer> observer = Optional.empty();

    public ClientExchange(Request request, Response response) {
        this.request = request;
        this.response = response;
        this.body = Okio.source(Content.Source.asInputStream(request));
        this.socket =
                (ClientSocket) request.getConnectionMetaData().getConnection().getEndPoint();
        // While neither a read nor a write is waiting, it is the upstream's timeout that counts.
        request.addIdleTimeoutListener(timeout -> false);
    }

    public Request request() {
        return request;
    }

    public void copyTo(Observer copy) {
        observer = Optional.of(copy);
    }

    public ClientSocket socket() {
        return socket;
    }

    public String method() {
        return request.getMethod();
    }

    public boolean isConnect() {
        return method().equals("CONNECT");
    }

    /** The host and port that it names, or the empty string. */
    public String authority() {
        return Objects.requireNonNullElse(request.getHttpURI().getAuthority(), "");
    }

    /** The path as it was sent, still percent-encoded. */
    public String path() {
        return Objects.requireNonNullElse(request.getHttpURI().getPath(), "");
    }

    /** The query as it was sent. */
    public @Nullable String query() {
        return request.getHttpURI().getQuery();
    }

    /** A request header, or the empty string. */
    public String header(String name) {
        return Objects.requireNonNullElse(request.getHeaders().get(name), "");
    }

    /** The size of the request's body, or -1 if it is not known yet. */
    public long bodyLength() {
        return request.getLength() < 0 && header("Transfer-Encoding").isEmpty() ? 0 : request.getLength();
    }

    /** Moves some of the body to a buffer, and returns how many bytes, or -1 at its end. */
    public long read(Buffer into) throws IOException {
        long count = body.read(into, READ_BYTES);
        bodyEnded = count < 0;
        observer.ifPresent(each -> each.onRequest(into, count));
        return count;
    }

    /** Most clients send all of a body before they read, and closing on them would lose the refusal. */
    public void discardUnreadBody() throws IOException {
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

    public HttpFields.Mutable replyHeaders() {
        return response.getHeaders();
    }

    public boolean hasReplied() {
        return response.isCommitted();
    }

    /** Forgets the status and headers of a reply that has not been sent. */
    public void resetReply() {
        response.reset();
    }

    public void send(int status, String contentType, String body) throws IOException {
        send(status, contentType, body.getBytes(UTF_8));
    }

    public void send(int status, String contentType, byte[] body) throws IOException {
        replyHeaders().put(HttpHeader.CONTENT_TYPE, contentType);
        begin(status, body.length);
        finish(body, body.length);
    }

    /** Sets up a reply of the given length, or of an unknown one if that is negative. Nothing is sent yet. */
    public void begin(int status, long length) {
        response.setStatus(status);
        if (length >= 0) {
            replyHeaders().put(HttpHeader.CONTENT_LENGTH, length);
        } else if (request.getConnectionMetaData().getHttpVersion() == HttpVersion.HTTP_1_1) {
            // Also after "Connection: close", where Jetty would mark the end by closing and a cut would look like one.
            replyHeaders().put(HttpHeader.TRANSFER_ENCODING, "chunked");
        }
    }

    /** Sets up a reply that is all head, which is sent when the handler returns. */
    public void beginWithoutBody(int status, long declaredLength) {
        response.setStatus(status);
        if (declaredLength >= 0) {
            replyHeaders().put(HttpHeader.CONTENT_LENGTH, declaredLength);
        }
    }

    public void write(byte[] bytes, int length) throws IOException {
        int offset = 0;
        do {
            int count = Math.min(length - offset, WRITE_BYTES);
            write(false, ByteBuffer.wrap(bytes, offset, count));
            offset += count;
        } while (offset < length);
    }

    /** Writes the last bytes, and ends the reply cleanly. */
    public void finish(byte[] bytes, int length) throws IOException {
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
    public boolean hasFailed() {
        return failed;
    }

    private void write(boolean last, ByteBuffer bytes) throws IOException {
        observer.ifPresent(each -> each.onReply(response.getStatus(), bytes, last));
        try {
            Content.Sink.write(response, last, bytes);
        } catch (IOException e) {
            failed = true;
            throw e;
        }
    }

    /** Runs a task, which may block, on another thread. */
    public void runAfter(Duration delay, Runnable task) {
        Executor executor = request.getComponents().getExecutor();
        request.getComponents().getScheduler().schedule(() -> executor.execute(task), delay);
    }

    /** Drops the connection, so that the client cannot take what it has for a whole reply. */
    public EofException abort() {
        observer.ifPresent(Observer::breakOff);
        socket.close();
        return new EofException("Cut by the gateway");
    }
}
