package dev.rivumi.agent.preset;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rivumi.agent.json.JsonLines;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;

/** A preset is read or refused with a reason, and picks only real text out of whatever its program prints. */
public final class CliPresetFuzzer {
    private CliPresetFuzzer() {}

    /** The input's first line is the preset, and the rest is the program's output. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        int end = 0;
        while (end < input.length && input[end] != '\n') {
            end++;
        }
        CliPreset preset;
        try {
            preset = CliPreset.read(new ByteArrayInputStream(input, 0, end));
        } catch (IllegalArgumentException refused) {
            assertTrue(refused.getMessage().startsWith("The preset "), refused::toString);
            return;
        }
        JsonLines lines = new JsonLines(line -> {
            assertTrue(line.isObject());
            preset.answerIn(line).ifPresent(answer -> assertFalse(answer.isEmpty()));
            preset.errorIn(line).ifPresent(error -> assertFalse(error.isEmpty()));
        });
        lines.add(Arrays.copyOfRange(input, end, input.length));
        lines.endLine();
    }
}
