package dev.rivumi.sse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/** However a stream is split and capped, both decoders agree with the reference; and any text survives the encoder. */
public final class SseFuzzer {
    private static final int SETTINGS = 6;

    private SseFuzzer() {}

    /** The first bytes choose the options and the size of the pieces, and the rest are the stream. */
    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length < SETTINGS) {
            return;
        }
        SseOptions options = (input[0] & 1) == 0 ? SseOptions.whatwg() : SseOptions.strict();
        options = input[1] > 0 ? options.withMaxLineBytes(input[1]) : options;
        options = input[2] > 0 ? options.withMaxEventBytes(input[2]) : options;
        options = input[3] > 0 ? options.withMaxStreamBytes(input[3]) : options;
        options = input[4] > 0 ? options.withMaxEvents(input[4]) : options;
        byte[] stream = Arrays.copyOfRange(input, SETTINGS, input.length);
        int pieceSize = 1 + (input[5] & 0xFF);

        Outcome expected = ReferenceDecoder.decode(stream, options);
        check(expected, Outcome.read(stream, options, Outcome.WHOLE));
        check(expected, Outcome.feed(stream, options, () -> pieceSize));

        String text = new String(stream, UTF_8);
        check(
                List.of(SseEvent.of("type", text.replaceAll("\r\n?", "\n"), "id")),
                Outcome.read(SseEncoder.event("type", text, "id"), SseOptions.strict(), Outcome.WHOLE)
                        .events());
    }

    private static void check(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError("Expected " + expected + " but got " + actual);
        }
    }
}
