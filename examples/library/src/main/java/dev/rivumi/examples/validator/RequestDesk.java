package dev.rivumi.examples.validator;

import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** The front of a service that runs nothing itself, and only screens requests. */
public final class RequestDesk {
    private final RequestValidator validator;

    /** Creates a desk for small Python and Maven jobs. */
    public RequestDesk() {
        // snippet policy
        RequestPolicy policy = RequestPolicy.narrow().toBuilder()
                .models(List.of("small-model"))
                .environment("java", List.of(List.of("mvn", "-q", "test")))
                .build();
        validator = RequestValidator.of(policy);
        // end snippet
    }

    /** Returns a line about an accepted request, or the refusal as JSON. */
    public String screen(InputStream body) throws IOException {
        // snippet parse
        try {
            RunRequest request = validator.parse(body);
            return "accepted: " + request.limits();
        } catch (RequestRefusedException refusal) {
            return refusal.toJson();
        }
        // end snippet
    }

    /** Returns a request to fix one module. */
    public RunRequest fix(String source, String test) {
        return validator
                .request("Make the tests pass.")
                .file("src/calc.py", source)
                .file("test_calc.py", test)
                .allow("src/**")
                .check("python3", "-m", "pytest", "-q")
                .build();
    }
}
