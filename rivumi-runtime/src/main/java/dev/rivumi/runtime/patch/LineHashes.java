package dev.rivumi.runtime.patch;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The distinct lines at the start of a file, as hashes and without their spaces, to tell an edited copy by. */
final class LineHashes {
    static final int MAX_BYTES = 64 << 10;

    private static final int LONGEST_PIECE = 80;

    private final int[] pieces;

    private LineHashes(int[] pieces) {
        this.pieces = pieces;
    }

    static LineHashes of(InputStream content) throws IOException {
        IntStream.Builder pieces = IntStream.builder();
        int hash = 0;
        int length = 0;
        for (byte value : content.readNBytes(MAX_BYTES)) {
            if (value != ' ' && value != '\t' && value != '\r' && value != '\n') {
                hash = hash * 31 + value;
                length++;
            }
            if (length > 0 && (value == '\n' || length == LONGEST_PIECE)) {
                pieces.add(hash);
                hash = 0;
                length = 0;
            }
        }
        if (length > 0) {
            pieces.add(hash);
        }
        return new LineHashes(pieces.build().sorted().distinct().toArray());
    }

    int size() {
        return pieces.length;
    }

    int sharedWith(LineHashes other) {
        return (int) Arrays.stream(pieces)
                .filter(piece -> Arrays.binarySearch(other.pieces, piece) >= 0)
                .count();
    }

    /** Returns whether the other file has half of this one's lines, and is not mostly something else. */
    boolean livesOnIn(LineHashes other) {
        int least = Math.max(1, Math.max((size() + 1) / 2, other.size() / 5));
        return Math.min(size(), other.size()) >= least && sharedWith(other) >= least;
    }
}
