package dev.rivumi.runtime.threads;

import dev.rivumi.core.internal.Deadline;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A monotonic clock that stands still while this process does, as after SIGSTOP. A pause stops every thread, so there is
 * one such clock. It knows a pause by the gap between two readings, which a watcher otherwise keeps short. Thread-safe.
 */
public final class AwakeClock {
    private static final Duration TICK = Duration.ofMillis(100);
    private static final long LEAST_PAUSE_NANOS = Duration.ofSeconds(2).toNanos();

    private static int watchers;
    private static long lastReading;
    private static long pausedNanos;

    private AwakeClock() {}

    /** Keeps reading the clock, so that pauses are noticed, until the result is closed. */
    public static AutoCloseable watch(Threads threads) {
        BackgroundLoop loop = threads.loop("notice pauses", TICK, AwakeClock::nanoTime);
        loop.start();
        addWatchers(1);
        return () -> {
            addWatchers(-1);
            loop.finish(deadlineAfter(TICK));
        };
    }

    /** Returns a deadline that a pause does not bring nearer. */
    public static Deadline deadlineAfter(Duration wait) {
        return Deadline.after(wait, AwakeClock::nanoTime);
    }

    public static Duration since(long start) {
        return Duration.ofNanos(nanoTime() - start);
    }

    public static synchronized long nanoTime() {
        long now = System.nanoTime();
        if (watchers > 0 && now - lastReading > LEAST_PAUSE_NANOS) {
            pausedNanos += now - lastReading;
        }
        lastReading = now;
        return now - pausedNanos;
    }

    /**
     * Does work, and once more if it went wrong during a pause. A sandbox's own clock does not stand still, and a command
     * there may have waited in vain for this process to take its output or serve its downloads.
     */
    public static <T> T againIfPaused(Supplier<T> work, Predicate<T> wentWrong) {
        long before = pausedSoFar();
        T result = work.get();
        return wentWrong.test(result) && pausedSoFar() > before ? work.get() : result;
    }

    private static synchronized long pausedSoFar() {
        nanoTime();
        return pausedNanos;
    }

    private static synchronized void addWatchers(int count) {
        nanoTime();
        watchers += count;
    }
}
