package dev.rivumi.server;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Holds a transfer to a least average rate, since an idle timeout alone lets a trickle go on for ever. Only time spent
 * waiting for the client counts, so a busy server does not blame it.
 */
final class LeastTransferRate {
    private static final long NANOS_PER_BYTE = TimeUnit.SECONDS.toNanos(1) / (16 << 10);

    private long creditNanos;

    LeastTransferRate(Duration grace) {
        creditNanos = grace.toNanos();
    }

    boolean keptUp(int bytes, long waitedNanos) {
        creditNanos += bytes * NANOS_PER_BYTE - waitedNanos;
        return creditNanos >= 0;
    }
}
