package dev.rivumi.runtime.threads;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Pauses that double after each failure, up to a bound. Not thread-safe. */
public final class Backoff {
    private final Duration first;
    private final Duration longest;
    private Duration last = Duration.ZERO;

    public Backoff(Duration first, Duration longest) {
        this.first = first;
        this.longest = longest;
    }

    /** Counts a failure, and returns the pause before the next try. */
    public Duration next() {
        last = isFailing() ? Collections.min(List.of(last.multipliedBy(2), longest)) : first;
        return last;
    }

    public boolean isFailing() {
        return !last.isZero();
    }

    public void reset() {
        last = Duration.ZERO;
    }
}
