package dev.rivumi.bench.local;

import dev.rivumi.bench.Timings;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;

/** What the benchmarks of the local backend share. */
final class Rounds {
    static final int CROWD = 50;

    private Rounds() {}

    /** Times tasks by turns, each started {@link #CROWD} times at once, from that common start to each one's end. */
    static List<Timings> crowded(int warmUps, int rounds, Timings.Task... tasks) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(CROWD);
        try {
            List<LongStream.Builder> nanos = new ArrayList<>();
            for (int i = 0; i < tasks.length; i++) {
                nanos.add(LongStream.builder());
            }
            for (int round = -warmUps; round < rounds; round++) {
                for (int i = 0; i < tasks.length; i++) {
                    for (Future<Long> time : burst(threads, tasks[i])) {
                        long taken = time.get();
                        if (round >= 0) {
                            nanos.get(i).add(taken);
                        }
                    }
                }
            }
            return nanos.stream()
                    .map(times -> Timings.ofNanos(times.build().toArray()))
                    .toList();
        } finally {
            threads.shutdownNow();
        }
    }

    /** Spawns a program as an application would, reading its output and waiting for it. */
    static void spawn(String... argv) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(argv).redirectErrorStream(true).start();
        process.getOutputStream().close();
        int printed = process.getInputStream().readAllBytes().length;
        if (process.waitFor() != 0) {
            throw new IOException(List.of(argv) + " failed, printing " + printed + " bytes.");
        }
    }

    static void run(Sandbox sandbox, String... argv) {
        if (!sandbox.run(Command.of(argv)).succeeded()) {
            throw new IllegalStateException(List.of(argv) + " failed in the sandbox.");
        }
    }

    private static List<Future<Long>> burst(ExecutorService threads, Timings.Task task) throws InterruptedException {
        long[] start = new long[1];
        CyclicBarrier ready = new CyclicBarrier(CROWD, () -> start[0] = System.nanoTime());
        Callable<Long> timed = () -> {
            ready.await();
            task.run();
            return System.nanoTime() - start[0];
        };
        return threads.invokeAll(Collections.nCopies(CROWD, timed));
    }
}
