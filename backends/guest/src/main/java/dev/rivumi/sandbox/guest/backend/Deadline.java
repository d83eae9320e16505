package dev.rivumi.sandbox.guest.backend;

import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;

/** A moment by which several calls must all have ended. Immutable. */
public final class Deadline {
    private static final long LONGEST_PAUSE_MILLIS = 1000;

    private final long start = System.nanoTime();
    private final Duration limit;

    private Deadline(Duration limit) {
        this.limit = limit;
    }

    /** Returns the moment that is this long from now. */
    public static Deadline after(Duration limit) {
        return new Deadline(limit);
    }

    /** Returns the time left, but never zero, which many clients take for no limit. */
    public long millisLeft() {
        return Math.max(1, limit.minus(spent()).toMillis());
    }

    /** Returns whether the time is up. */
    public boolean hasPassed() {
        return spent().compareTo(limit) >= 0;
    }

    /**
     * Pauses before another try, or returns false if the time is up. Pauses grow with the time spent, up to a second.
     *
     * @throws SandboxException {@code INTERRUPTED}, keeping the thread's flag
     */
    public boolean pause(Duration shortest) {
        if (hasPassed()) {
            return false;
        }
        long millis = Math.min(LONGEST_PAUSE_MILLIS, shortest.toMillis() + spent().toMillis() / 10);
        try {
            Thread.sleep(Math.min(millis, millisLeft()));
            return true;
        } catch (InterruptedException e) {
            throw Interrupts.failure();
        }
    }

    private Duration spent() {
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
