package dev.rivumi.gateway.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the parts of a key that a provider quotes of its own accord, for those that happen to look like a word. What the
 * agent sent is never counted as one, or an echo would tell it which of its guesses were right. For one thread.
 */
public final class KeyFragments extends OutputStream {
    private static final int SHORTEST = Integer.BYTES;
    private static final Pattern RUN = Pattern.compile("[A-Za-z0-9]{" + SHORTEST + ",}+");
    private static final int LOWER_CASE = 0x20202020;
    private static final int HASH_BITS = 13;

    private final String randomParts;
    /** Every four neighbouring bytes of the random parts that the agent has not sent, in any letter case. */
    private final Set<Integer> unsent;
    /** Spares nearly all of a request the look into that set. */
    private final boolean[] hashes = new boolean[1 << HASH_BITS];

    private int lastFour;

    /** Write all that the agent has sent to it, before asking it anything. */
    public KeyFragments(String key) {
        randomParts = KeyShapes.randomPartsOf(key);
        unsent = foursOf(randomParts);
        unsent.forEach(four -> hashes[hash(four)] = true);
    }

    public String hideIn(String text) {
        return RUN.matcher(text).replaceAll(run -> isQuoted(run.group()) ? KeyShapes.HIDDEN : run.group());
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int four = lastFour;
        for (int i = offset; i < offset + length; i++) {
            four = (four << 8) | (bytes[i] & 0xff) | LOWER_CASE;
            if (hashes[hash(four)]) {
                unsent.remove(four);
            }
        }
        lastFour = four;
    }

    private boolean isQuoted(String run) {
        return randomParts.contains(run) && !Collections.disjoint(unsent, foursOf(run));
    }

    private static Set<Integer> foursOf(String text) {
        ByteBuffer bytes = ByteBuffer.wrap(text.getBytes(UTF_8));
        Set<Integer> fours = new HashSet<>();
        for (int at = 0; at + SHORTEST <= bytes.limit(); at++) {
            fours.add(bytes.getInt(at) | LOWER_CASE);
        }
        return fours;
    }

    private static int hash(int four) {
        return (four * 0x9e3779b1) >>> (Integer.SIZE - HASH_BITS);
    }
}
