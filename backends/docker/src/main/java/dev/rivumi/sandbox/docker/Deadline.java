package dev.rivumi.sandbox.docker;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A moment by which several calls must all have ended. */
record Deadline(long nanoTime) {
    static Deadline after(Duration duration) {
        return new Deadline(System.nanoTime() + duration.toNanos());
    }

    /** Never zero, which OkHttp takes for no limit. */
    long millisLeft() {
        return Math.max(1, TimeUnit.NANOSECONDS.toMillis(nanoTime - System.nanoTime()));
    }

    boolean hasPassed() {
        return nanoTime - System.nanoTime() <= 0;
    }
}
