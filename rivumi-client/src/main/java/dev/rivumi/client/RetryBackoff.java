package dev.rivumi.client;

import dev.rivumi.core.internal.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import okhttp3.HttpUrl;

/** The pauses between the attempts of one call, and when to give up. Not thread-safe. */
final class RetryBackoff {
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final HttpUrl server;
    private final Duration retryFor;
    private final CountDownLatch closed;
    private long pauseNanos;
    private Deadline giveUpAt = Deadline.after(Duration.ZERO);

    RetryBackoff(HttpUrl server, Duration retryFor, CountDownLatch closed) {
        this.server = server;
        this.retryFor = retryFor;
        this.closed = closed;
    }

    /** Forgets earlier failures, since the server has been of use. */
    void reset() {
        pauseNanos = 0;
    }

    /** Returns when it is time for another attempt, or throws. */
    void pauseAfter(IOException failure) {
        if (pauseNanos == 0) {
            giveUpAt = Deadline.after(retryFor);
        }
        pauseNanos = Math.min(LONGEST_PAUSE_NANOS, Math.max(FIRST_PAUSE_NANOS, 2 * pauseNanos));
        long left = giveUpAt.remainingNanos();
        // At random, so that the clients of a restarted server do not all come back together.
        long pause = ThreadLocalRandom.current().nextLong(pauseNanos / 2, pauseNanos);
        try {
            if (closed.await(Math.min(pause, left), TimeUnit.NANOSECONDS)) {
                throw ServerResponses.closed();
            }
        } catch (InterruptedException e) {
            throw ServerResponses.interrupted();
        }
        if (left <= 0) {
            throw ServerResponses.unavailable(
                    "Gave up on " + server + " (" + failure.getMessage() + "). Check that it is up, or raise retryFor.",
                    failure);
        }
    }
}
