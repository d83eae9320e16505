package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.internal.SandboxThreads;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * How much longer one operation will wait for the guest. Only waiting uses it up, so a slow caller is not held against
 * the guest; and bytes earn it back only at a fixed rate, so a guest cannot drip them for ever. Not thread-safe.
 */
final class WaitBudget {
    /** About 16 KiB a second. */
    private static final long NANOS_PER_BYTE = 60_000;

    private static final long LATENESS_NANOS = 2_000_000;

    private final long most;
    private long left;

    WaitBudget(Duration most) {
        this.most = most.toNanos();
        this.left = this.most;
    }

    /** For waits that the end of the sandbox bounds, such as an idle connection's. */
    static WaitBudget endless() {
        return new WaitBudget(Duration.ofDays(36_500));
    }

    /** Waits once on a monitor that the caller holds. Returns false, without waiting, if none of the budget is left. */
    boolean await(Object monitor) {
        if (left <= 0) {
            return false;
        }
        // No wait is charged more than it asked for, so some of the budget is left after a pause of this process.
        long half = left / 2 + 1;
        long start = System.nanoTime();
        try {
            TimeUnit.NANOSECONDS.timedWait(monitor, half);
        } catch (InterruptedException e) {
            throw SandboxThreads.interrupted();
        }
        left -= Math.min(System.nanoTime() - start, half + LATENESS_NANOS);
        return true;
    }

    void earn(int bytes) {
        left = Math.min(most, left + bytes * NANOS_PER_BYTE);
    }
}
