package dev.rivumi.sandbox.kubernetes;

import java.time.Duration;

/** One bounded wait for the cluster. It polls, often at first, since a watch would need more rights and a connection each. */
final class Wait {
    private static final long LONGEST_PAUSE_MILLIS = 1000;

    private final long start = System.nanoTime();
    private final Duration limit;

    Wait(Duration limit) {
        this.limit = limit;
    }

    /** Pauses before the next look, or returns false if the time is up. */
    boolean again() {
        Duration spent = Duration.ofNanos(System.nanoTime() - start);
        if (spent.compareTo(limit) >= 0) {
            return false;
        }
        try {
            Thread.sleep(Math.min(LONGEST_PAUSE_MILLIS, 100 + spent.toMillis() / 10));
            return true;
        } catch (InterruptedException e) {
            throw Failures.interrupted();
        }
    }
}
