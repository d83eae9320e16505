package dev.rivumi.sandbox.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;

/** Reads whatever the input says as a container's framed streams, and as an engine's lines about a pull. */
public final class ContainerStreamsFuzzer {
    private ContainerStreamsFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        streams(input);
        pull(new String(input, UTF_8));
    }

    /** Progress holds none of the engine's own text, and a refusal holds it on one line. */
    private static void pull(String lines) {
        PullProgress progress = new PullProgress(
                report -> assertThat(report).matches("-?\\d+ of -?\\d+ MiB(, unpacking)?"), Duration.ZERO);
        lines.lines().map(line -> EngineAnswer.of(500, line)).forEach(answer -> {
            progress.accept(answer.json());
            assertThat(answer.refusal("pull")).message().doesNotContainPattern("\\p{Cc}");
        });
    }

    private static void streams(byte[] input) {
        ContainerStreams attachment =
                new ContainerStreams(new ByteArrayInputStream(input), OutputStream.nullOutputStream(), () -> {});
        int output = 0;
        try {
            output = attachment.stdout().readAllBytes().length;
        } catch (IOException refused) {
            // A frame was cut short, or was none.
        }
        int errors = attachment.stderr().length();
        if (errors > 4096 || output + errors > Math.max(0, input.length - 8)) {
            throw new AssertionError("more came out than the frames held");
        }
    }
}
