package dev.rivumi.runtime.evidence.report;

import java.io.IOException;
import java.io.InputStream;

/** A stream that gives only so much between two calls of {@link #renew}, which bounds what a parser can buffer. */
final class RenewableLimitStream extends InputStream {
    private static final int MAX_BYTES = 16 << 20;

    private final InputStream source;
    private long taken;

    RenewableLimitStream(InputStream source) {
        this.source = source;
    }

    void renew() {
        taken = 0;
    }

    boolean isSpent() {
        return taken > MAX_BYTES;
    }

    static UnreadableReportException spent() {
        return new UnreadableReportException("has an entry longer than 16 MiB");
    }

    @Override
    public int read() throws IOException {
        take(1);
        return source.read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = source.read(buffer, offset, length);
        take(Math.max(count, 0));
        return count;
    }

    private void take(int count) throws UnreadableReportException {
        taken += count;
        if (isSpent()) {
            throw spent();
        }
    }
}
