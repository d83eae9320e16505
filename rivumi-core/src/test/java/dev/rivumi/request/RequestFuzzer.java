package dev.rivumi.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.change.JournalInvariants;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.run.RunResult;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Fuzzes a request. After a first byte that can start none, it fuzzes a result (R), a journal (J) or a pattern (P). */
public final class RequestFuzzer {
    private static final RequestValidator VALIDATOR = RequestValidator.of(RequestPolicy.builder()
            .models(List.of("m"))
            .maxFiles(8)
            .maxFileBytes(64)
            .build());

    private RequestFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        byte[] rest = Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
        switch (input.length == 0 ? 0 : input[0]) {
            case 'R' -> result(rest);
            case 'J' -> JournalInvariants.check(rest);
            case 'P' -> pattern(new String(rest, UTF_8).split("\n", -1));
            default -> request(input);
        }
    }

    /** A result is refused, or changes only paths that a patch may, and survives being written and read. */
    private static void result(byte[] json) throws IOException {
        RunResult result;
        try {
            result = RunResult.fromJson(new ByteArrayInputStream(json));
        } catch (IllegalArgumentException refused) {
            return;
        }
        result.changes()
                .files()
                .forEach(file -> assertThat(PathRules.problem(file.path())).isEmpty());
        assertThat(RunResult.fromJson(result.toJson()).toJson()).isEqualTo(result.toJson());
    }

    /** A pattern is refused, or takes the same values as the JDK's matcher does. */
    private static void pattern(String[] patternAndValues) {
        ValuePattern ours;
        try {
            ours = ValuePattern.compile(patternAndValues[0]);
        } catch (IllegalArgumentException refused) {
            return;
        }
        Pattern jdk = Pattern.compile(patternAndValues[0]);
        // The JDK backtracks, so it is asked only about short patterns and values.
        boolean comparable = patternAndValues[0].length() <= 24 && !patternAndValues[0].matches("(?s).*\\d\\d.*");
        Stream.of(patternAndValues).skip(1).limit(8).forEach(value -> {
            boolean matches = ours.matches(value.substring(0, Math.min(value.length(), 64)));
            if (comparable && value.length() <= 4) {
                assertThat(matches)
                        .as("%s on %s", jdk, value)
                        .isEqualTo(jdk.matcher(value).matches());
            }
        });
    }

    /** A body is refused with a refusal that survives JSON, or gives a request that survives being written and read. */
    private static void request(byte[] body) throws IOException {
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
