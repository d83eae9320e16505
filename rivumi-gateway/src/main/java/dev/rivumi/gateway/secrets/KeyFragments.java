package dev.rivumi.gateway.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import okio.Buffer;

/**
 * Finds the parts of a key that a provider quotes of its own accord, for those that happen to look like a word. What the
 * agent sent is never counted as one, or an echo would tell it which of its guesses were right. For one thread.
 */
public final class KeyFragments {
    private static final int SHORTEST = Integer.BYTES;
    private static final Pattern RUN = Pattern.compile("[A-Za-z0-9]{" + SHORTEST + ",}+");
    private static final int LOWER_CASE = 0x20202020;

    private static final int CHUNK_BYTES = 8 << 10;

    private final String randomParts;
    /** Every four neighbouring bytes of the random parts that the agent has not sent, in any letter case. */
    private final Set<Integer> unsent;

    private final BytePairs pairs;

    /** Takes all that the agent has sent, and does not consume it. */
    public KeyFragments(String key, Buffer... sent) {
        randomParts = KeyShapes.randomPartsOf(key);
        unsent = foursOf(randomParts);
        pairs = new BytePairs(randomParts.getBytes(UTF_8), LOWER_CASE);
        for (Buffer part : sent) {
            forgetFoursIn(part.copy());
        }
    }

    public String hideIn(String text) {
        return RUN.matcher(text).replaceAll(run -> isQuoted(run.group()) ? KeyShapes.HIDDEN : run.group());
    }

    private void forgetFoursIn(Buffer sent) {
        byte[] chunk = new byte[(int) Math.min(sent.size(), CHUNK_BYTES)];
        int length = 0;
        while (!sent.exhausted()) {
            int overlap = Math.min(length, SHORTEST - 1);
            System.arraycopy(chunk, length - overlap, chunk, 0, overlap);
            length = overlap + sent.read(chunk, overlap, chunk.length - overlap);
            forgetFoursIn(chunk, length);
        }
    }

    /** Four bytes hold three pairs, so a look at every third pair misses none. */
    private void forgetFoursIn(byte[] bytes, int length) {
        for (int at = pairs.next(bytes, 1, 3, length); at < length; at = pairs.next(bytes, at + 3, 3, length)) {
            for (int start = Math.max(0, at - 3); start < at && start + SHORTEST <= length; start++) {
                unsent.remove(fourAt(bytes, start));
            }
        }
    }

    private boolean isQuoted(String run) {
        return randomParts.contains(run) && !Collections.disjoint(unsent, foursOf(run));
    }

    private static Set<Integer> foursOf(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        Set<Integer> fours = new HashSet<>();
        for (int at = 0; at + SHORTEST <= bytes.length; at++) {
            fours.add(fourAt(bytes, at));
        }
        return fours;
    }

    private static int fourAt(byte[] bytes, int start) {
        return ByteBuffer.wrap(bytes).getInt(start) | LOWER_CASE;
    }
}
