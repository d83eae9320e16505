package dev.rivumi.runtime.managed;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.runtime.sandboxes.IdleTimer;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.threads.Backoff;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** When a sandbox with a key is due to be saved and ended. Thread-safe. */
final class SaveSchedule {
    /** So that a caller who has just opened it, or is between two calls, is not cut off by another host. */
    private static final Duration IDLE_BEFORE_A_HANDOVER = Duration.ofSeconds(1);

    /** What is left of its lifetime for the last save, or a tenth of a short one. */
    private static final Duration LAST_SAVE = Duration.ofMinutes(15);

    private final IdleTimer idleTimer;
    private final Duration usefulLife;
    private Duration maxIdle;
    private boolean wanted;
    private final Backoff pauses = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));
    private Deadline nextTry = AwakeClock.deadlineAfter(Duration.ZERO);

    SaveSchedule(IdleTimer idleTimer, Duration maxIdle, Duration lifetime) {
        this.idleTimer = idleTimer;
        this.maxIdle = maxIdle;
        usefulLife = lifetime.minus(Collections.min(List.of(LAST_SAVE, lifetime.dividedBy(10))));
    }

    synchronized void setMaxIdle(Duration latest) {
        maxIdle = latest;
    }

    synchronized void noteWanted(boolean byAnotherHost) {
        wanted = byAnotherHost;
    }

    /** Returns whether the backend is about to end it. */
    boolean isWornOut() {
        return idleTimer.age().compareTo(usefulLife) >= 0;
    }

    synchronized Optional<String> reasonToSuspend() {
        Duration idle = idleTimer.idleTime();
        if (!nextTry.passed()) {
            return Optional.empty();
        }
        if (idle.compareTo(maxIdle) >= 0) {
            return Optional.of("it was idle for " + maxIdle);
        }
        return wanted && idle.compareTo(IDLE_BEFORE_A_HANDOVER) >= 0
                ? Optional.of("another host asked for it")
                : Optional.empty();
    }

    /** Puts the next try off after a failed save, and returns by how much. */
    synchronized Duration putOff() {
        Duration pause = pauses.next();
        nextTry = AwakeClock.deadlineAfter(pause);
        return pause;
    }
}
