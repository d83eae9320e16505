package dev.rivumi.gateway.secrets;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The pairs of neighbouring bytes in a secret, hashed. A search skips most of a text on finding one that is not among them. */
final class BytePairs {

    private static final int HASHES = 1 << 14;
    private static final VarHandle PAIR = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);

    private final boolean[] hashes = new boolean[HASHES];

    BytePairs(byte[] secret) {
        for (int at = 1; at < secret.length; at++) {
            hashes[hash(secret, at)] = true;
        }
    }

    boolean mayHavePairEndingAt(byte[] text, int index) {
        return hashes[hash(text, index)];
    }

    /** Strides to the next index at which that is so, or to one at or past the length. Searches spend their time here. */
    int next(byte[] text, int first, int stride, int length) {
        int at = first;
        while (at < length && !mayHavePairEndingAt(text, at)) {
            at += stride;
        }
        return at;
    }

    private static int hash(byte[] bytes, int index) {
        return (short) PAIR.get(bytes, index - 1) & (HASHES - 1);
    }
}
