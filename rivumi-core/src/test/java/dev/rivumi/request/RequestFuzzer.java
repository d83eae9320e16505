package dev.rivumi.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;

/** Any body is refused with a refusal that survives JSON, or gives a request that survives being written and read. */
public final class RequestFuzzer {
    private static final RequestValidator VALIDATOR = RequestValidator.of(RequestPolicy.builder()
            .models(List.of("m"))
            .maxFiles(8)
            .maxFileBytes(64)
            .build());

    private RequestFuzzer() {}

    public static void fuzzerTestOneInput(byte[] body) throws IOException {
        RunRequest request;
        try {
            request = Requests.parse(VALIDATOR, body);
        } catch (RequestRefusedException refusal) {
            String sent = new String(refusal.toJson().getBytes(UTF_8), UTF_8);
            if (!RequestRefusedException.fromJson(sent).problems().equals(refusal.problems())) {
                throw new AssertionError("The refusal changed in transit: " + sent, refusal);
            }
            return;
        }
        String written = Requests.written(request);
        RunRequest again = VALIDATOR.parse(written);
        if (!again.files().equals(request.files()) || !Requests.written(again).equals(written)) {
            throw new AssertionError("The request changed in transit: " + written);
        }
        request.files().forEach(file -> request.allowedPaths().allows(file.path()));
    }
}
