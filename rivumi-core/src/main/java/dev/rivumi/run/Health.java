package dev.rivumi.run;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a host can work at one moment, and how much work there is. It holds no secret. Immutable. */
public final class Health {
    private static final int MAX_CAUSE_CHARS = 1_000;

    private final @Nullable String cause;
    private final int running;
    private final long queued;

    private Health(@Nullable String cause, int running, long queued) {
        this.cause = cause;
        this.running = running;
        this.queued = queued;
    }

    /** Returns the health of a host that can work. */
    public static Health up(int running, long queued) {
        return new Health(null, running, queued);
    }

    /** Returns the health of a host that cannot work, for the given cause. */
    public static Health down(String cause, int running, long queued) {
        return new Health(UntrustedText.line(cause, MAX_CAUSE_CHARS), running, queued);
    }

    /** Returns whether the host can work: its store and its backend do, it has disk space, and it is not closing. */
    public boolean isUp() {
        return cause == null;
    }

    /** Returns, in one line, why the host cannot work. It is empty while the host is up. */
    public Optional<String> cause() {
        return Optional.ofNullable(cause);
    }

    /** Returns how many runs this host is working on. */
    public int running() {
        return running;
    }

    /** Returns how many runs wait in the store, for any host. While the store does not answer, it is the last count. */
    public long queued() {
        return queued;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Health that
                && Objects.equals(cause, that.cause)
                && running == that.running
                && queued == that.queued;
    }

    @Override
    public int hashCode() {
        return Objects.hash(cause, running, queued);
    }

    @Override
    public String toString() {
        return "Health[" + (cause == null ? "up" : "down: " + cause) + ", " + running + " running, " + queued
                + " queued]";
    }
}
