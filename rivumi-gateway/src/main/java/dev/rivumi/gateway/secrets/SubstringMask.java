package dev.rivumi.gateway.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;

/** Overwrites with asterisks every run of bytes that a text shares with a secret, from a given length up. */
public final class SubstringMask {
    private static final int PAIR_HASHES = 1 << 14;

    private final byte[] secret;
    private final String secretText;
    private final int window;
    /** The pairs of neighbouring bytes in the secret, hashed. Most of a text is skipped on finding one that is not. */
    private final boolean[] pairs = new boolean[PAIR_HASHES];

    /** Hides runs of at least {@code window} bytes, and the whole secret if it is shorter. */
    public SubstringMask(String secret, int window) {
        this.secret = secret.getBytes(UTF_8);
        this.secretText = new String(this.secret, ISO_8859_1);
        this.window = Math.max(1, Math.min(window, this.secret.length));
        for (int i = 1; i < this.secret.length; i++) {
            pairs[pair(this.secret, i)] = true;
        }
    }

    /** Hides the secret only where it stands whole. */
    public static SubstringMask ofWhole(String secret) {
        return new SubstringMask(secret, Integer.MAX_VALUE);
    }

    /** Returns the text with the runs hidden. */
    public String mask(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return mask(bytes, bytes.length) ? new String(bytes, UTF_8) : text;
    }

    /** Hides the runs in the first {@code length} bytes, in place, and tells whether there were any. */
    public boolean mask(byte[] bytes, int length) {
        BitSet hidden = new BitSet(0);
        for (int end = nextCandidate(bytes, window, length); end <= length; end = nextCandidate(bytes, end, length)) {
            int start = end - 1;
            while (start > end - window && hasPairEndingAt(bytes, start)) {
                start--;
            }
            if (start > end - window) {
                end = start + window;
            } else {
                if (secretText.contains(new String(bytes, start, window, ISO_8859_1))) {
                    hidden.set(start, end);
                }
                end++;
            }
        }
        for (int i = hidden.nextSetBit(0); i >= 0; i = hidden.nextSetBit(i + 1)) {
            bytes[i] = '*';
        }
        return !hidden.isEmpty();
    }

    /**
     * How many of the last bytes must wait for what follows them in a stream: the unfinished line, as far as it could
     * hold part of the secret. Whether it does is not asked, or where a stream pauses would tell a right guess.
     */
    public int undecided(byte[] bytes, int length) {
        boolean spansLines = secretText.indexOf('\n') >= 0;
        int most = Math.min(length, secret.length - 1);
        int count = 0;
        while (count < most && (spansLines || bytes[length - 1 - count] != '\n')) {
            count++;
        }
        return count;
    }

    /** Skips windows whose last pair the secret lacks. It is a loop of its own because downloads spend their time here. */
    private int nextCandidate(byte[] bytes, int firstEnd, int length) {
        int stride = window - 1;
        int end = firstEnd;
        while (stride > 0 && end <= length && !hasPairEndingAt(bytes, end - 1)) {
            end += stride;
        }
        return end;
    }

    private boolean hasPairEndingAt(byte[] bytes, int index) {
        return pairs[pair(bytes, index)];
    }

    private static int pair(byte[] bytes, int index) {
        return ((bytes[index - 1] << 7) ^ bytes[index]) & (PAIR_HASHES - 1);
    }
}
