package dev.rivumi.runtime.sql;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.threads.Backoff;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pauses between the tries of one use of the store, and when to give up. For one thread. */
public final class StoreRetries {
    private static final Logger LOG = LoggerFactory.getLogger(StoreRetries.class);

    /** Long enough for a database to restart or fail over. */
    private static final Duration OUTAGE_TIME = Duration.ofSeconds(60);

    /** A store that answers and refuses, as with a full disk, seldom mends itself. */
    private static final Duration REFUSAL_TIME = Duration.ofSeconds(10);

    private static final Duration QUIET_PAUSE = Duration.ofMillis(200);
    /** So that a host which was paused in the middle does not give up at once. */
    private static final int LEAST_TRIES = 3;

    private final String what;
    private int failures;
    private long failingSince;
    private final Backoff pauses = new Backoff(Duration.ofMillis(25), Duration.ofMillis(500));

    /** @param what as in "Cannot read the request" */
    public StoreRetries(String what) {
        this.what = what;
    }

    /** Repeats a call while the store fails, and throws its last failure once that has gone on for too long. */
    public static <T> T patiently(String what, Callable<T> call) throws Exception {
        StoreRetries retries = new StoreRetries(what);
        while (true) {
            try {
                return call.call();
            } catch (DatabaseException e) {
                if (!retries.pauseAfter(e)) {
                    throw e;
                }
            }
        }
    }

    /** Does the same without logging, for this long whatever the failure, or until the thread is interrupted. */
    public static <T> T quietlyFor(Duration limit, Supplier<T> call) {
        Deadline deadline = AwakeClock.deadlineAfter(limit);
        while (true) {
            try {
                return call.get();
            } catch (DatabaseException e) {
                if (deadline.passed() || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                LockSupport.parkNanos(QUIET_PAUSE.toNanos());
            }
        }
    }

    public static boolean isOutage(Throwable failure) {
        return failure instanceof DatabaseException store && store.isOutage();
    }

    /** Returns true when it is time for another try, and false if there is to be none. */
    public boolean pauseAfter(Throwable failure) throws InterruptedException {
        Duration limit = isOutage(failure) ? OUTAGE_TIME : REFUSAL_TIME;
        if (failures++ == 0) {
            failingSince = System.nanoTime();
            LOG.warn(
                    "Cannot {}; will try for {} s. {}",
                    what,
                    limit.toSeconds(),
                    failure instanceof DatabaseException
                            ? UntrustedText.line(String.valueOf(failure.getMessage()), 1_000)
                            : failure.getClass().getName());
        }
        if (hasFailedFor(limit)) {
            return false;
        }
        Thread.sleep(pauses.next().toMillis());
        return true;
    }

    public boolean hasFailedFor(Duration time) {
        return failures >= LEAST_TRIES && System.nanoTime() - failingSince >= time.toNanos();
    }
}
