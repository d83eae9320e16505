package dev.rivumi.runtime.transcript;

import dev.rivumi.core.tree.Digest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * About a kilobyte of a request. Pieces end where the bytes themselves say so, so history that a later request repeats
 * falls into the same pieces, even if a cache mark has moved or another conversation came between.
 */
record RequestPiece(Digest digest, ByteBuffer bytes) {
    private static final int MIN_BYTES = 256;
    private static final int MAX_BYTES = 8 << 10;
    private static final int BOUNDARY_BITS = 9;
    private static final long[] GEAR = new SplittableRandom(1).longs(256).toArray();

    static List<RequestPiece> split(byte[] body) {
        List<RequestPiece> pieces = new ArrayList<>();
        int start = 0;
        long hash = 0;
        for (int end = 1; end <= body.length; end++) {
            // Shifting forgets all but the last 64 bytes.
            hash = (hash << 1) + GEAR[body[end - 1] & 0xFF];
            boolean boundary = end - start >= MIN_BYTES && hash >>> (Long.SIZE - BOUNDARY_BITS) == 0;
            if (boundary || end - start == MAX_BYTES || end == body.length) {
                byte[] bytes = Arrays.copyOfRange(body, start, end);
                pieces.add(new RequestPiece(Digest.of(bytes), ByteBuffer.wrap(bytes)));
                start = end;
            }
        }
        return pieces;
    }
}
