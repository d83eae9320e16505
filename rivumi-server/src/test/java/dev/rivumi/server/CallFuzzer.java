package dev.rivumi.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.jetty.util.Fields;
import dev.rivumi.request.RequestRefusedException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;

/** Fuzzes the body of an upload or, after a first {@code ?}, a query. A refusal is one short line. */
public final class CallFuzzer {
    private CallFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        try {
            if (input.length > 0 && input[0] == '?') {
                query(new String(input, UTF_8).substring(1));
            } else {
                upload(input);
            }
        } catch (RequestRefusedException refusal) {
            assertThat(refusal.problems().get(0).message())
                    .hasSizeLessThan(2_000)
                    .doesNotContainPattern("\\p{Cc}");
        }
    }

    /** The frames of a body that is taken account for each of its bytes. */
    private static void upload(byte[] body) throws IOException {
        String rest = new String(body, ISO_8859_1);
        for (ContentFrames frames = new ContentFrames(new ByteArrayInputStream(body)); frames.next(); ) {
            ByteArrayOutputStream content = new ByteArrayOutputStream();
            frames.copyTo(content);
            String[] sizeAndRest = rest.split("\n", 2);
            assertThat(sizeAndRest[0]).matches("0*" + content.size());
            assertThat(frames.size()).isEqualTo(content.size());
            assertThat(sizeAndRest[1]).startsWith(content.toString(ISO_8859_1));
            rest = sizeAndRest[1].substring(content.size());
        }
        assertThat(rest).isEmpty();
    }

    /** A query that is taken loses no parameter, and its numbers are those that were written, within their bounds. */
    private static void query(String decoded) {
        Fields fields = new Fields(true);
        for (String parameter : decoded.split("&", -1)) {
            String[] nameAndValue = parameter.split("=", 2);
            fields.add(nameAndValue[0], nameAndValue.length == 2 ? nameAndValue[1] : "");
        }
        QueryParameters parameters = QueryParameters.of(fields, List.of("n", "l.", QueryParameters.WAIT_MILLIS));

        for (Fields.Field field : fields) {
            assertThat(field.getName()).matches("(?s)n|l\\..*|waitMillis");
            assertThat(field.getValues())
                    .containsExactly(parameters.text(field.getName()).orElseThrow());
            assertThat(field.getName() + field.getValue()).doesNotContainPattern("\\p{Cc}");
        }
        parameters
                .under("l.")
                .forEach((name, value) ->
                        assertThat(fields.getValue("l." + name)).isEqualTo(value));
        parameters.maxWait().ifPresent(wait -> assertThat(wait).isBetween(Duration.ZERO, Duration.ofMinutes(1)));
        parameters
                .number("n", 1, Long.MAX_VALUE)
                .ifPresent(number -> assertThat(new BigInteger(fields.getValue("n")))
                        .isPositive()
                        .isEqualTo(BigInteger.valueOf(number)));
    }
}
