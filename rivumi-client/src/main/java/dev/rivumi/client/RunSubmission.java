package dev.rivumi.client;

import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.RequestForm;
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

/** Sends a request, after the content that the server lacks, as often as it takes and for one run only. */
final class RunSubmission extends RequestBody {
    static final MediaType JSON = MediaType.get("application/json");

    private static final Pattern HEADER_SAFE = Pattern.compile("[!-~]([ -~]*[!-~])?");
    private static final int MAX_UPLOADS = 3;

    private final RunRequest request;
    private final RequestForm form;
    private volatile boolean written;

    private RunSubmission(RunRequest request, RequestForm form) {
        this.request = request;
        this.form = form;
    }

    /** Returns the run's id. */
    static String send(HttpTransport transport, RunRequest request, SubmitOptions options) {
        String key = options.idempotencyKey().orElseGet(() -> UUID.randomUUID().toString());
        ContentSender contents = new ContentSender(transport, request);
        for (int uploads = 1; ; uploads++) {
            RequestForm form = contents.sendMissing() ? RequestForm.BY_DIGEST : RequestForm.WHOLE;
            try {
                return new RunSubmission(request, form).post(transport, key);
            } catch (RequestRefusedException e) {
                if (form != RequestForm.BY_DIGEST || !lacksOnlyContent(e) || uploads == MAX_UPLOADS) {
                    throw e;
                }
            }
        }
    }

    /** The content was collected between its upload and the request. */
    private static boolean lacksOnlyContent(RequestRefusedException refusal) {
        return refusal.problems().stream().allMatch(problem -> problem.code().equals(RequestProblem.CONTENT_MISSING));
    }

    private String post(HttpTransport transport, String key) {
        Request post = transport
                .request(transport.runs())
                .header("Idempotency-Key", forHeader(key))
                .post(this)
                .build();
        try {
            return transport.call(post, json -> Json.requiredText(Json.parse(json), "runId"));
        } catch (RequestRefusedException e) {
            if (!written || !e.code().equals(RequestProblem.UNAVAILABLE)) {
                throw e;
            }
            throw ServerResponses.unavailable(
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
        request.writeJson(sink.outputStream(), form);
    }

    /** A header carries only ASCII and loses the spaces around it, so any other key travels as its digest. */
    private static String forHeader(String key) {
        return HEADER_SAFE.matcher(key).matches()
                ? key
                : "sha256:" + ByteString.encodeUtf8(key).sha256().hex();
    }
}
