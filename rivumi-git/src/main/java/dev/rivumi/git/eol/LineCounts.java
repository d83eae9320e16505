package dev.rivumi.git.eol;

import java.io.IOException;
import java.io.InputStream;

/** A file's line ends, and whether git would take it for binary when it has to guess. */
record LineCounts(long crlf, long loneLf, boolean binary) {
    private static final int DELETE = 0x7F;
    private static final int DOS_END_OF_FILE = 0x1A;

    /** Reads the stream to its end, and closes it. */
    static LineCounts of(InputStream stream) throws IOException {
        long bytes = 0;
        long cr = 0;
        long lf = 0;
        long crlf = 0;
        long unprintable = 0;
        boolean nul = false;
        byte last = 0;
        byte[] buffer = new byte[4096];
        try (stream) {
            for (int count; (count = stream.read(buffer)) >= 0; bytes += count) {
                for (int i = 0; i < count; last = buffer[i++]) {
                    int b = buffer[i] & 0xFF;
                    if (b >= ' ' && b != DELETE) {
                        continue;
                    }
                    if (b == '\n') {
                        lf++;
                        crlf += last == '\r' ? 1 : 0;
                    } else if (b == '\r') {
                        cr++;
                    } else if (b != '\b' && b != '\t' && b != '\f' && b != '\033') {
                        unprintable++;
                        nul |= b == 0;
                    }
                }
            }
        }
        long printable = bytes - cr - lf - unprintable;
        unprintable -= last == DOS_END_OF_FILE ? 1 : 0;
        return new LineCounts(crlf, lf - crlf, nul || cr > crlf || printable / 128 < unprintable);
    }
}
