package dev.rivumi.request;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A request's bytes, up to a cap. */
final class CappedRequestBody extends FilterInputStream {
    /** The body passed its cap. */
    static final class TooLargeException extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private long left;

    CappedRequestBody(InputStream in, long maxBytes) {
        super(in);
        left = maxBytes;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int count = in.read(target, offset, (int) Math.min(length - 1L, left) + 1);
        left -= Math.max(count, 0);
        if (left < 0) {
            throw new TooLargeException();
        }
        return count;
    }
}
