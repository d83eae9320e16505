package dev.rivumi.client;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.SubmitOptions;
import java.io.IOException;
import java.util.UUID;
import java.util.regex.Pattern;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okio.BufferedSink;
import okio.ByteString;

/** Sends a request, straight from its files' bytes, as often as it takes and for one run only. */
final class Submission extends RequestBody {
    private static final MediaType JSON = MediaType.get("application/json");
    private static final Pattern HEADER_SAFE = Pattern.compile("[!-~]([ -~]*[!-~])?");
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private final RunRequest request;
    private volatile boolean written;

    private Submission(RunRequest request) {
        this.request = request;
    }

    /** Returns the run's id. */
    static String send(Transport transport, RunRequest request, SubmitOptions options) {
        String key = options.idempotencyKey().orElseGet(() -> UUID.randomUUID().toString());
        Submission body = new Submission(request);
        Request post = transport
                .request(transport.runs())
                .header("Idempotency-Key", forHeader(key))
                .post(body)
                .build();
        try {
            return transport.call(post, Submission::runId);
        } catch (RequestRefusedException e) {
            if (!body.written || !e.code().equals(RequestProblem.UNAVAILABLE)) {
                throw e;
            }
            throw Answers.unavailable(
                    e.problems().get(0).message()
                            + " The run may have been stored. To get it without starting a second,"
                            + " submit again with the idempotency key " + key + ".",
                    e);
        }
    }

    @Override
    public MediaType contentType() {
        return JSON;
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
        written = true;
        request.writeJson(sink.outputStream());
    }

    /** A header carries only ASCII and loses the spaces around it, so any other key travels as its digest. */
    private static String forHeader(String key) {
        return HEADER_SAFE.matcher(key).matches()
                ? key
                : "sha256:" + ByteString.encodeUtf8(key).sha256().hex();
    }

    private static String runId(String json) {
        try {
            JsonNode id = MAPPER.readTree(json).path("runId");
            if (!id.isTextual()) {
                throw new IllegalArgumentException("It has no runId.");
            }
            return id.textValue();
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("It is not JSON.", e);
        }
    }
}
