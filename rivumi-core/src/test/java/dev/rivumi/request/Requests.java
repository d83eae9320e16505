package dev.rivumi.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Shorthand for requests. In the JSON given here a backtick stands for a double quote. */
final class Requests {
    static final RequestValidator DEFAULT = RequestValidator.of(RequestPolicy.defaults());
    static final RequestValidator NARROW = RequestValidator.of(RequestPolicy.narrow());
    static final ObjectMapper MAPPER = new ObjectMapper();

    private Requests() {}

    /** Returns a minimal request with the given names and values put in; a null value removes the field. */
    static String json(String... namesAndValues) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("instruction", "`Fix it.`");
        fields.put("files", "{}");
        fields.put("allowedPaths", "[]");
        fields.put("checks", "[]");
        for (int i = 0; i < namesAndValues.length; i += 2) {
            fields.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        return fields.entrySet().stream()
                .filter(field -> field.getValue() != null)
                .map(field -> "`" + field.getKey() + "`: " + field.getValue())
                .collect(Collectors.joining(", ", "{", "}"))
                .replace('`', '"');
    }

    static String toJson(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static RunRequest parse(RequestValidator validator, byte[] json) throws IOException {
        return validator.parse(new ByteArrayInputStream(json));
    }

    static String written(RunRequest request) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        request.writeJson(out);
        return out.toString(UTF_8);
    }

    /** Returns each problem as "code field"; none if the call succeeds. */
    static List<String> problems(ThrowingCallable call) {
        RequestRefusedException refusal = catchThrowableOfType(RequestRefusedException.class, () -> {
            call.call();
            throw new RequestRefusedException("accepted", "");
        });
        return refusal.problems().stream()
                .filter(problem -> !problem.code().equals("accepted"))
                .map(problem -> (problem.code() + " " + problem.field()).strip())
                .toList();
    }
}
