package dev.rivumi.run;

import java.util.Optional;

/**
 * Whether a host can work at one moment, and how much work there is. It holds no secret.
 *
 * @param cause in one line, why the host cannot work; empty while it is up
 * @param running how many runs this host is working on
 * @param queued how many runs wait in the store, for any host; while the store does not answer, the last count
 */
public record Health(Optional<String> cause, int running, long queued) {
    private static final int MAX_CAUSE_CHARS = 1_000;

    /** Makes the cause short and safe to log. */
    public Health {
        cause = cause.map(text -> UntrustedText.line(text, MAX_CAUSE_CHARS));
    }

    /** Returns the health of a host that can work. */
    public static Health up(int running, long queued) {
        return new Health(Optional.empty(), running, queued);
    }

    /** Returns the health of a host that cannot work, for the given cause. */
    public static Health down(String cause, int running, long queued) {
        return new Health(Optional.of(cause), running, queued);
    }

    /** Returns whether the host can work: its store and its backend do, it has disk space, and it is not closing. */
    public boolean isUp() {
        return cause.isEmpty();
    }

    @Override
    public String toString() {
        return "Health[" + cause.map(why -> "down: " + why).orElse("up") + ", " + running + " running, " + queued
                + " queued]";
    }
}
