package dev.rivumi.runtime.threads;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A moment on the {@link AwakeClock}, which neither setting the system's time nor a pause brings nearer. */
public record Deadline(long nanoTime) {
    private static final Duration LONGEST = Duration.ofDays(36_500);

    public static Deadline after(Duration duration) {
        return new Deadline(AwakeClock.nanoTime() + (duration.compareTo(LONGEST) > 0 ? LONGEST : duration).toNanos());
    }

    public Deadline plus(Duration more) {
        return new Deadline(nanoTime + more.toNanos());
    }

    public long remainingNanos() {
        return Math.max(0, nanoTime - AwakeClock.nanoTime());
    }

    /** Returns what is left, but at least a millisecond, so that it can serve as a timeout. */
    public Duration remaining() {
        return Duration.ofNanos(Math.max(1_000_000, remainingNanos()));
    }

    public boolean passed() {
        return remainingNanos() == 0;
    }

    /**
     * Waits until the future is done or this deadline passes. An interrupt is kept for later and does not end the wait.
     *
     * @return whether it is done
     */
    public boolean await(CompletableFuture<?> future) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    future.get(remainingNanos(), TimeUnit.NANOSECONDS);
                    return true;
                } catch (ExecutionException | TimeoutException e) {
                    if (future.isDone() || passed()) {
                        return future.isDone();
                    }
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
