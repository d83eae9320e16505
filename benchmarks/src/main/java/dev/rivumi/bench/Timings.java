package dev.rivumi.bench;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** How long the rounds of one task took. For tasks of microseconds or less, use {@link Jmh}. */
public final class Timings {
    /** One round of work. */
    @FunctionalInterface
    public interface Task {
        void run() throws Exception;
    }

    private final long[] sortedNanos;

    private Timings(long[] sortedNanos) {
        this.sortedNanos = sortedNanos;
    }

    /** Wraps times that the caller took, as when part of each round must not count. */
    public static Timings ofNanos(long... nanos) {
        if (nanos.length == 0) {
            throw new IllegalArgumentException("Nothing was measured.");
        }
        return new Timings(Arrays.stream(nanos).sorted().toArray());
    }

    /** Pools the rounds of several measurements, as when each needs its own set-up. */
    public static Timings merge(List<Timings> parts) {
        return ofNanos(parts.stream()
                .flatMapToLong(part -> Arrays.stream(part.sortedNanos))
                .toArray());
    }

    /** Times a task alone. */
    public static Timings measure(int warmUps, int rounds, Task task) throws Exception {
        return interleave(warmUps, rounds, task).get(0);
    }

    /** Times several tasks by turns, so that a change in the machine's load falls on all alike. */
    public static List<Timings> interleave(int warmUps, int rounds, Task... tasks) throws Exception {
        long[][] nanos = new long[tasks.length][rounds];
        for (int round = -warmUps; round < rounds; round++) {
            for (int i = 0; i < tasks.length; i++) {
                long start = System.nanoTime();
                tasks[i].run();
                if (round >= 0) {
                    nanos[i][round] = System.nanoTime() - start;
                }
            }
        }
        return Stream.of(nanos).map(Timings::ofNanos).toList();
    }

    public double medianMillis() {
        return percentileMillis(50);
    }

    public double p95Millis() {
        return percentileMillis(95);
    }

    /** By nearest rank, so the figure is always one that was measured. */
    private double percentileMillis(int percent) {
        return sortedNanos[(sortedNanos.length * percent + 99) / 100 - 1] / 1e6;
    }

    @Override
    public String toString() {
        return Report.number(medianMillis()) + " ms (p95 " + Report.number(p95Millis()) + ")";
    }
}
