package dev.rivumi.core.internal;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** A moment by which a wait must end, on a monotonic clock that counts nanoseconds. */
public record Deadline(LongSupplier clock, long nanoTime) {
    private static final long LONGEST_NANOS = Duration.ofDays(36_500).toNanos();

    public static Deadline after(Duration wait) {
        return after(wait, System::nanoTime);
    }

    public static Deadline after(Duration wait, LongSupplier clock) {
        long nanos = Math.max(0, Math.min(LONGEST_NANOS, TimeUnit.NANOSECONDS.convert(wait)));
        return new Deadline(clock, clock.getAsLong() + nanos);
    }

    public Deadline plus(Duration more) {
        return new Deadline(clock, nanoTime + more.toNanos());
    }

    public long remainingNanos() {
        return Math.max(0, nanoTime - clock.getAsLong());
    }

    /** Returns what is left, but at least a millisecond, so that it can serve as a timeout. */
    public Duration remaining() {
        return Duration.ofNanos(Math.max(1_000_000, remainingNanos()));
    }

    public boolean passed() {
        return remainingNanos() == 0;
    }

    /** Waits on a monitor that the caller holds, until the condition is true or this deadline passes. */
    public void await(Object monitor, BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean() && !passed()) {
            TimeUnit.NANOSECONDS.timedWait(monitor, remainingNanos());
        }
    }

    /** Returns whether the future is done by this deadline. An interrupt is kept for later and does not end the wait. */
    public boolean await(CompletableFuture<?> future) {
        boolean interrupted = false;
        while (!future.isDone() && !passed()) {
            try {
                future.get(remainingNanos(), TimeUnit.NANOSECONDS);
            } catch (ExecutionException | TimeoutException e) {
                // The loop's condition tells which it was.
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return future.isDone();
    }
}
