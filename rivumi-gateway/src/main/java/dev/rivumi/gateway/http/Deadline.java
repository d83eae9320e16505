package dev.rivumi.gateway.http;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A moment by which a wait must end. */
public record Deadline(long nanoTime) {
    public static Deadline after(Duration wait) {
        return new Deadline(System.nanoTime() + wait.toNanos());
    }

    public boolean passed() {
        return System.nanoTime() - nanoTime >= 0;
    }

    /** Waits on a monitor that the caller holds, until the condition is true or the deadline has passed. */
    public void await(Object monitor, BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean() && !passed()) {
            TimeUnit.NANOSECONDS.timedWait(monitor, nanoTime - System.nanoTime());
        }
    }
}
