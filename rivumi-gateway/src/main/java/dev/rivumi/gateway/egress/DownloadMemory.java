package dev.rivumi.gateway.egress;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.gateway.http.Refusal;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Bounds the heap that downloads in progress hold. Each sandbox has a few places of its own, so that none can starve
 * another, and its further downloads wait for one of the shared places. Thread-safe.
 */
final class DownloadMemory {
    private static final int BYTES_EACH = 256 << 10;
    private static final int OWN_PLACES = 8;
    private static final long LOOK_AGAIN_MILLIS = 500;

    /** One download's place. */
    interface Permit extends AutoCloseable {
        @Override
        void close();
    }

    private final Duration longestWait;
    private final Map<Object, Integer> taken = new HashMap<>();
    private long sharedLeft;

    /** Makes one whose shared places take up to the given bytes. */
    DownloadMemory(long sharedBytes, Duration longestWait) {
        this.sharedLeft = sharedBytes / BYTES_EACH;
        this.longestWait = longestWait;
    }

    /** Waits for a place, for as long as the download is still wanted. */
    synchronized Permit take(Object sandbox, BooleanSupplier wanted) throws IOException {
        Deadline deadline = Deadline.after(longestWait);
        while (sharedLeft == 0 && taken.getOrDefault(sandbox, 0) >= OWN_PLACES) {
            if (!wanted.getAsBoolean() || deadline.passed()) {
                throw new Refusal(
                        429, "too_much_at_once", "Too many downloads are in progress. Ask for fewer at once.");
            }
            try {
                wait(LOOK_AGAIN_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("The gateway is closing.");
            }
        }
        if (taken.merge(sandbox, 1, Integer::sum) > OWN_PLACES) {
            sharedLeft--;
        }
        return () -> giveBack(sandbox);
    }

    private synchronized void giveBack(Object sandbox) {
        if (taken.merge(sandbox, -1, Integer::sum) >= OWN_PLACES) {
            sharedLeft++;
        }
        taken.remove(sandbox, 0);
        notifyAll();
    }
}
