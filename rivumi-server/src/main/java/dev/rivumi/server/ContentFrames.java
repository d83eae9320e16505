package dev.rivumi.server;

import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Reads the body of an upload: for each content its size in decimal digits, a line feed, and that many bytes. */
final class ContentFrames {
    private static final int MAX_DIGITS = 15;

    private final InputStream body;
    private final byte[] buffer = new byte[16 << 10];
    private long size;

    ContentFrames(InputStream body) {
        this.body = body;
    }

    /** Moves to the next content, once the one before is copied, and returns whether there is one. */
    boolean next() throws IOException {
        size = 0;
        for (int digits = 0; ; digits++) {
            int next = body.read();
            if (digits == 0 ? next < 0 : next == '\n') {
                return digits > 0;
            }
            if (next < '0' || next > '9' || digits == MAX_DIGITS) {
                throw malformed();
            }
            size = 10 * size + next - '0';
        }
    }

    long size() {
        return size;
    }

    void copyTo(OutputStream out) throws IOException {
        for (long left = size; left > 0; ) {
            int count = body.read(buffer, 0, (int) Math.min(left, buffer.length));
            if (count < 0) {
                throw malformed();
            }
            out.write(buffer, 0, count);
            left -= count;
        }
    }

    private static RequestRefusedException malformed() {
        return new RequestRefusedException(
                RequestProblem.INVALID_FILE_CONTENT,
                "Send each content as its size in decimal digits, a line feed, and exactly that many bytes.");
    }
}
