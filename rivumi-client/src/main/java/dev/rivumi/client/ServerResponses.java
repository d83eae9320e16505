package dev.rivumi.client;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.run.KeptFile;
import java.io.IOException;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import okhttp3.Response;
import okio.BufferedSink;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/** Turns what a server says into values and exceptions. An {@link IOException} means that trying again may help. */
final class ServerResponses {
    private static final int MAX_REFUSAL_BYTES = 4 << 20;
    private static final Set<Integer> PASSING = Set.of(408, 429, 502, 503, 504);

    private ServerResponses() {}

    static RequestRefusedException unavailable(String message, @Nullable Throwable cause) {
        RequestRefusedException refusal = new RequestRefusedException(RequestProblem.UNAVAILABLE, message);
        refusal.initCause(cause);
        return refusal;
    }

    static RequestRefusedException closed() {
        return unavailable("This client is closed. Another can find its runs.", null);
    }

    static CancellationException interrupted() {
        Thread.currentThread().interrupt();
        return new CancellationException("Interrupted while waiting for the server.");
    }

    /** Returns the text of an answer that is a success, and throws for any other. */
    static String success(Response response, int maxBytes) throws IOException {
        if (!response.isSuccessful()) {
            throw failure(response);
        }
        if (response.body().contentLength() > maxBytes
                || response.body().source().request(maxBytes + 1L)) {
            throw unavailable(
                    "The server's answer has more than " + maxBytes + " bytes. Raise maxResponseBytes.", null);
        }
        return response.body().source().readUtf8();
    }

    /** Returns the bytes of an answer that is the given file, and throws for any other. */
    static Content content(Response response, KeptFile file) throws IOException {
        if (!response.isSuccessful()) {
            throw failure(response);
        }
        try (Spool spool = new Spool()) {
            Content content = spool.write(out -> {
                try (BufferedSink sink = Okio.buffer(Okio.sink(out))) {
                    sink.write(response.body().source(), file.size());
                }
            });
            if (!content.digest().toString().equals(file.sha256())) {
                throw unavailable("The answer is not the kept file. Check any proxy before the server.", null);
            }
            return content;
        }
    }

    static <T> T parse(String json, Function<String, T> parser) {
        try {
            return parser.apply(json);
        } catch (IllegalArgumentException e) {
            throw unavailable("The answer is not one of Rivumi's. Check the server's address.", e);
        }
    }

    /** Returns what to throw for an answer that is not a success, as the embedded runtime would throw it. */
    static RuntimeException failure(Response response) throws IOException {
        RequestRefusedException refusal = refusal(response);
        if (PASSING.contains(response.code()) && !refusal.code().equals(RequestProblem.QUEUE_FULL)) {
            throw new IOException(refusal.problems().get(0).message(), refusal);
        }
        return switch (refusal.code()) {
            case "run_not_found" -> new NoSuchElementException(refusal.getMessage());
            case "invalid_cursor" -> new IllegalArgumentException(refusal.getMessage());
            default -> refusal;
        };
    }

    private static RequestRefusedException refusal(Response response) throws IOException {
        try {
            return RequestRefusedException.fromJson(
                    response.peekBody(MAX_REFUSAL_BYTES).string());
        } catch (IllegalArgumentException e) {
            return unavailable(
                    "Something other than Rivumi answered with status " + response.code()
                            + ". Check the server's address and any proxy before it.",
                    null);
        }
    }
}
