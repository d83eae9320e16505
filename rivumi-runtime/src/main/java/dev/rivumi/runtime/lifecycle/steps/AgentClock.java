package dev.rivumi.runtime.lifecycle.steps;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.request.RunLimits;
import dev.rivumi.runtime.threads.AwakeClock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The agent's wall time, which stands still while the host reviews its work, though not for ever. Thread-safe. */
public final class AgentClock {
    /** Reviews start within one check time, and the last may run the checks on its patch and the baseline twice each. */
    private static final int CHECK_TIMES = 5;

    private static final Duration TIME_FOR_SANDBOXES = Duration.ofMinutes(5);

    private final Deadline latest;
    private Deadline end;
    private @Nullable Duration leftAtPause;

    public AgentClock(Duration wallTime, Duration longest) {
        end = AwakeClock.deadlineAfter(wallTime);
        latest = end.plus(longest.minus(wallTime));
    }

    /** Returns how long an agent can last, with all its pauses. */
    public static Duration longest(RunLimits limits) {
        return limits.wallTime()
                .plus(limits.checkTime().multipliedBy(CHECK_TIMES))
                .plus(TIME_FOR_SANDBOXES);
    }

    /** Returns when the time ends if the clock runs from now on. */
    public synchronized Deadline deadline() {
        if (leftAtPause == null) {
            return end;
        }
        return leftAtPause.toNanos() < latest.remainingNanos() ? AwakeClock.deadlineAfter(leftAtPause) : latest;
    }

    /** Returns the moment that no pause moves. */
    public Deadline latest() {
        return latest;
    }

    public synchronized boolean hasRunOut() {
        return (leftAtPause == null ? end : latest).passed();
    }

    /** Returns what is left, unless the clock stands still or has run out. */
    public synchronized Optional<Duration> leftIfRunning() {
        return leftAtPause == null && !end.passed() ? Optional.of(end.remaining()) : Optional.empty();
    }

    /** Returns false if it is too late. */
    public synchronized boolean pause() {
        if (hasRunOut()) {
            return false;
        }
        leftAtPause = end.remaining();
        return true;
    }

    public synchronized void resume() {
        end = deadline();
        leftAtPause = null;
    }
}
