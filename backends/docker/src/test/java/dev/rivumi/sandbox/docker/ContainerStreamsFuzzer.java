package dev.rivumi.sandbox.docker;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Reads whatever the input says as a container's framed streams. */
public final class ContainerStreamsFuzzer {
    private ContainerStreamsFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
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
