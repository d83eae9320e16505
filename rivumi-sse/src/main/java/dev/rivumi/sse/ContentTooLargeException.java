package dev.rivumi.sse;

import java.io.IOException;

/** Decoded content is larger than the caller's cap. Nothing past the cap was written. */
public final class ContentTooLargeException extends IOException {
    private static final long serialVersionUID = 1L;

    private final long maxBytes;

    ContentTooLargeException(long maxBytes) {
        super("The decoded content is larger than the cap of " + maxBytes + " bytes.");
        this.maxBytes = maxBytes;
    }

    /** Returns the cap. */
    public long maxBytes() {
        return maxBytes;
    }
}
