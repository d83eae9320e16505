package dev.rivumi.sse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.IntSupplier;

/** Any body ends in a file or a typed error, the same however it is split, and never writes past the cap. */
public final class FileStreamFuzzer {
    private FileStreamFuzzer() {}

    /** The first byte is the cap, and the rest are the body. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length == 0) {
            return;
        }
        int cap = input[0] & 0xFF;
        byte[] body = Arrays.copyOfRange(input, 1, input.length);
        String whole = decode(body, cap, Outcome.WHOLE);
        String split = decode(body, cap, () -> 1 + cap % 7);
        if (!whole.equals(split)) {
            throw new AssertionError("Whole: " + whole + "; split: " + split);
        }
    }

    private static String decode(byte[] body, int cap, IntSupplier readSizes) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        String ending = "decoded";
        try {
            if (FileStreamDecoder.decode(Outcome.inPieces(body, readSizes), out, cap) != out.size()) {
                throw new AssertionError("The count differs from what was written");
            }
        } catch (FileStreamException | ContentTooLargeException e) {
            ending = e.getMessage();
        }
        if (out.size() > cap || ending.chars().anyMatch(Character::isISOControl)) {
            throw new AssertionError("Wrote " + out.size() + " under a cap of " + cap + ": " + ending);
        }
        return ending + " " + HexFormat.of().formatHex(out.toByteArray());
    }
}
