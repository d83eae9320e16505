package dev.rivumi.gateway.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;

/** Overwrites with asterisks every run of bytes that a text shares with a secret, from a given length up. */
public final class SubstringMask {

    private final byte[] secret;
    private final String secretText;
    private final int window;
    private final BytePairs pairs;

    /** Hides runs of at least {@code window} bytes, and the whole secret if it is shorter. */
    public SubstringMask(String secret, int window) {
        this.secret = secret.getBytes(UTF_8);
        this.secretText = new String(this.secret, ISO_8859_1);
        this.window = Math.max(1, Math.min(window, this.secret.length));
        this.pairs = new BytePairs(this.secret);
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
            while (start > end - window && pairs.mayHavePairEndingAt(bytes, start)) {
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

    /** Skips the windows whose last pair the secret lacks, and returns where the next one ends. */
    private int nextCandidate(byte[] bytes, int firstEnd, int length) {
        return window == 1 ? firstEnd : pairs.next(bytes, firstEnd - 1, window - 1, length) + 1;
    }
}
