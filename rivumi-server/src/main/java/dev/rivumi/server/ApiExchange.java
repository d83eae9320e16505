package dev.rivumi.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.rivumi.jetty.http.HttpHeader;
import dev.rivumi.jetty.http.HttpStatus;
import dev.rivumi.jetty.io.Connection;
import dev.rivumi.jetty.io.Content;
import dev.rivumi.jetty.io.EofException;
import dev.rivumi.jetty.server.Request;
import dev.rivumi.jetty.server.Response;
import dev.rivumi.jetty.util.BufferUtil;
import dev.rivumi.jetty.util.Callback;
import dev.rivumi.request.RequestRefusedException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** One call and its answer, for code that blocks. Not thread-safe. */
final class ApiExchange {
    static final String JSON = "application/json";

    private static final int PIECE_BYTES = 32 << 10;

    private final Request request;
    private final Response response;
    private final ServerLimits limits;
    private final IncomingBody upload;

    ApiExchange(Request request, Response response, ServerLimits limits) {
        this.request = request;
        this.response = response;
        this.limits = limits;
        upload = new IncomingBody(request, limits);
        // Only a pending read or write may time out: a call that waits for a run is not idle.
        request.addIdleTimeoutListener(timeout -> false);
        setHeader("Cache-Control", "no-store");
        setHeader("X-Content-Type-Options", "nosniff");
    }

    String method() {
        return request.getMethod();
    }

    String path() {
        return Objects.requireNonNullElse(request.getHttpURI().getDecodedPath(), "");
    }

    Connection connection() {
        return request.getConnectionMetaData().getConnection();
    }

    List<String> headers(String name) {
        return request.getHeaders().getValuesList(name);
    }

    Optional<String> header(String name) {
        return QueryParameters.single(name, headers(name));
    }

    /** Returns the query, which may hold only these names. One that ends in a dot is a prefix. */
    QueryParameters parameters(String... names) {
        return QueryParameters.of(request, List.of(names));
    }

    IncomingBody upload() {
        return upload;
    }

    void requireBodyOf(String mediaType) {
        if (!header("Content-Type").orElse("").split(";", -1)[0].strip().equalsIgnoreCase(mediaType)) {
            throw ApiError.UNSUPPORTED_MEDIA_TYPE.because("Send the header 'Content-Type: " + mediaType + "'.");
        }
        if (!header("Content-Encoding").orElse("identity").equalsIgnoreCase("identity")) {
            throw ApiError.UNSUPPORTED_MEDIA_TYPE.because("Send the body uncompressed, with no Content-Encoding.");
        }
    }

    void allow(String... methods) {
        if (!List.of(methods).contains(method())) {
            setHeader("Allow", String.join(", ", methods));
            throw ApiError.METHOD_NOT_ALLOWED.because("This path takes " + String.join(" or ", methods) + ".");
        }
    }

    void setHeader(String name, String value) {
        response.getHeaders().put(name, value);
    }

    /** Returns whether the client has hung up, which nothing else notices before the answer is written. */
    boolean clientLeft() throws IOException {
        // Jetty does not read between the end of a request and the end of its answer.
        int read = upload.ended() ? connection().getEndPoint().fill(BufferUtil.allocate(1)) : 0;
        if (read > 0) {
            // That byte was part of a pipelined request, which the client must now send again.
            setHeader("Connection", "close");
        }
        return read < 0;
    }

    /** Sets the status and type of an answer whose body follows. */
    void begin(int status, String contentType) {
        setHeader("Content-Type", contentType);
        begin(status);
    }

    void begin(int status) {
        response.setStatus(status);
        if (!upload.ended()) {
            setHeader("Connection", "close");
        }
    }

    /** Sends the bytes now. */
    void write(byte[] bytes) throws IOException {
        new Download().write(bytes);
    }

    /** Returns a stream for the whole body, to be flushed at its end. */
    OutputStream output() {
        return new BufferedOutputStream(new Download(), PIECE_BYTES);
    }

    void send(int status, String contentType, byte[] body) throws IOException {
        begin(status, contentType);
        response.getHeaders().put(HttpHeader.CONTENT_LENGTH, body.length);
        write(body);
    }

    void sendJson(int status, String json) throws IOException {
        send(status, JSON, json.getBytes(UTF_8));
    }

    /** Says that work on a run goes on, and where to look for it. */
    void accept(String runId) throws IOException {
        setHeader("Location", "/v1/runs/" + runId);
        sendJson(
                HttpStatus.ACCEPTED_202,
                JsonNodeFactory.instance.objectNode().put("runId", runId).toString());
    }

    /** Sends the refusal. If an answer has begun it throws instead, so that half an answer never looks whole. */
    void refuse(RequestRefusedException refusal) throws IOException {
        if (response.isCommitted()) {
            throw new IOException("The answer was cut short.", refusal);
        }
        int status = ApiError.statusOf(refusal);
        if (status == HttpStatus.UNAUTHORIZED_401) {
            setHeader("WWW-Authenticate", "Bearer");
        } else if (status == HttpStatus.TOO_MANY_REQUESTS_429 || status == HttpStatus.SERVICE_UNAVAILABLE_503) {
            setHeader("Retry-After", "1");
        }
        sendJson(status, refusal.toJson());
    }

    void finish(Callback callback) throws IOException {
        if (upload.ended()) {
            Content.Sink.write(response, true, BufferUtil.EMPTY_BUFFER);
        }
        upload.discardRest(callback::succeeded);
    }

    void abort(Callback callback, IOException cause) {
        upload.close();
        connection().getEndPoint().close(cause);
        callback.failed(new EofException(cause));
    }

    private final class Download extends OutputStream {
        private final LeastTransferRate leastRate = new LeastTransferRate(limits.idleTimeout());

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int sent = 0; sent < length; sent += PIECE_BYTES) {
                int count = Math.min(PIECE_BYTES, length - sent);
                long start = System.nanoTime();
                try {
                    Content.Sink.write(response, false, ByteBuffer.wrap(bytes, offset + sent, count));
                } catch (IOException e) {
                    // Jetty throws one instance again and again, which try-with-resources cannot suppress in itself.
                    throw new IOException("The client does not take its answer.", e);
                }
                if (!leastRate.keptUp(count, System.nanoTime() - start)) {
                    throw new IOException("The client reads too slowly.");
                }
            }
        }
    }
}
