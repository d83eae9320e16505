package dev.rivumi.git.diff;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.diff.RawText;

/** For any two texts, each byte standing for a line, the edits turn the first into the second. */
public final class LineDiffFuzzer {
    private LineDiffFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        int split = input.length == 0 ? 0 : Math.floorMod(input[0], input.length);
        String before = letters(Arrays.copyOfRange(input, 0, split));
        String after = letters(Arrays.copyOfRange(input, split, input.length));
        StringBuilder rebuilt = new StringBuilder();
        int copied = 0;
        for (Edit edit : new LineDiff().edits(lines(before), lines(after))) {
            rebuilt.append(before, copied, edit.getBeginA());
            if (rebuilt.length() != edit.getBeginB()) {
                throw new AssertionError("Misplaced " + edit + " from " + before + " to " + after);
            }
            rebuilt.append(after, edit.getBeginB(), edit.getEndB());
            copied = edit.getEndA();
        }
        if (!rebuilt.append(before, copied, before.length()).toString().equals(after)) {
            throw new AssertionError("Wrong edits from " + before + " to " + after);
        }
    }

    private static String letters(byte[] bytes) {
        StringBuilder letters = new StringBuilder();
        for (byte b : bytes) {
            letters.append((char) ('a' + (b & 7)));
        }
        return letters.toString();
    }

    private static RawText lines(String letters) {
        return new RawText(letters.replaceAll("[a-h]", "$0\n").getBytes(ISO_8859_1));
    }
}
