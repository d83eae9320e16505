package dev.rivumi.core.internal;

import java.util.Arrays;

/**
 * A pattern of {@code *}, {@code ?} and {@code **}, matched in one pass over the path with no backtracking.
 *
 * <p>It is a bit-parallel automaton: bit i is set while the pattern's first i characters, not counting stars, can
 * have matched. A {@code *} keeps its bit set within a name, and a {@code **} sets its bit again after every later
 * slash.
 */
final class Glob {
    private final int lastState;
    private final int words;
    private final int[] alphabet;
    // For each character of the alphabet, the bits that it moves into.
    private final long[] moves;
    private final long[] questionMarks;
    private final long[] stars;
    private final long[] folderStars;

    /** Compiles a pattern in which {@code **} stands only as a whole name. */
    Glob(String pattern) {
        int[] text =
                (pattern.endsWith("**") ? pattern + "/*" : pattern).codePoints().toArray();
        alphabet = Arrays.stream(text).distinct().sorted().toArray();
        words = text.length / Long.SIZE + 1;
        moves = new long[alphabet.length * words];
        questionMarks = new long[words];
        stars = new long[words];
        folderStars = new long[words];
        int state = 0;
        for (int i = 0; i < text.length; i++) {
            if (text[i] == '*' && i + 1 < text.length && text[i + 1] == '*') {
                set(folderStars, 0, state);
                i += 2;
            } else if (text[i] == '*') {
                set(stars, 0, state);
            } else if (text[i] == '?') {
                set(questionMarks, 0, ++state);
            } else {
                set(moves, Arrays.binarySearch(alphabet, text[i]) * words, ++state);
            }
        }
        lastState = state;
    }

    boolean matches(String path) {
        return accepts(run(path, false));
    }

    /** Returns whether it matches the path or one of the folders above it. */
    boolean matchesOrContains(String path) {
        return accepts(run(path, true));
    }

    boolean canMatchBelow(String folder) {
        return Arrays.stream(run(folder + "/", false)).anyMatch(word -> word != 0);
    }

    private long[] run(String path, boolean stopAtMatchingFolder) {
        long[] active = new long[words];
        long[] waiting = new long[words];
        active[0] = 1;
        long alive = 1;
        for (int i = 0; i < path.length() && alive != 0; ) {
            int c = path.codePointAt(i);
            i += Character.charCount(c);
            if (c == '/' && stopAtMatchingFolder && accepts(active)) {
                break;
            }
            int letter = Arrays.binarySearch(alphabet, c);
            long carry = 0;
            alive = 0;
            for (int w = 0; w < words; w++) {
                long before = active[w];
                waiting[w] |= before & folderStars[w];
                long open = (letter < 0 ? 0 : moves[letter * words + w]) | (c == '/' ? 0 : questionMarks[w]);
                active[w] = (((before << 1) | carry) & open) | (c == '/' ? waiting[w] : before & stars[w]);
                carry = before >>> (Long.SIZE - 1);
                alive |= active[w] | waiting[w];
            }
        }
        return active;
    }

    private boolean accepts(long[] active) {
        return (active[lastState / Long.SIZE] & (1L << (lastState % Long.SIZE))) != 0;
    }

    private static void set(long[] bits, int offset, int state) {
        bits[offset + state / Long.SIZE] |= 1L << (state % Long.SIZE);
    }
}
