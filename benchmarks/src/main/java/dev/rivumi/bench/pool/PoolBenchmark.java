package dev.rivumi.bench.pool;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** From asking for a sandbox to the end of its first command, beside starting that command with no sandbox. */
public final class PoolBenchmark {
    private static final int WARM_UPS = 100;
    private static final int ROUNDS = 200;
    private static final int POOL = 20;
    private static final String PROGRAM = "/usr/bin/true";

    private PoolBenchmark() {}

    /** Takes an empty folder on a disk. */
    public static void main(String[] arguments) throws Exception {
        List<Timings> temporary = measure(Rivumi.builder());
        Report.time("Warm claim to first command", temporary.get(0), "spawn", temporary.get(1), Target.atMost(2));
        List<Timings> durable = measure(Rivumi.builder().stateFolder(Path.of(arguments[0])));
        Report.time("The same with a state folder", durable.get(0), "spawn", durable.get(1), Target.atMost(2));
    }

    /** Closing and refilling are not timed, and the pool is left to fill between batches, as it would between runs. */
    private static List<Timings> measure(Rivumi.Builder builder) throws Exception {
        long[] claims = new long[WARM_UPS + ROUNDS];
        long[] spawns = new long[WARM_UPS + ROUNDS];
        Environment pooled = Environment.builder().warmSandboxes(POOL).build();
        try (Rivumi rivumi = builder.backend("local").environment(pooled).build()) {
            for (int round = 0; round < claims.length; ) {
                Thread.sleep(1_500);
                List<Sandbox> claimed = new ArrayList<>();
                for (int i = 0; i < POOL; i++, round++) {
                    long start = System.nanoTime();
                    Sandbox sandbox = rivumi.openSandbox();
                    int inside = sandbox.run(Command.of(PROGRAM)).exitCode();
                    long between = System.nanoTime();
                    int outside = new ProcessBuilder(PROGRAM).start().waitFor();
                    spawns[round] = System.nanoTime() - between;
                    claims[round] = between - start;
                    claimed.add(sandbox);
                    if (inside != 0 || outside != 0) {
                        throw new IllegalStateException(PROGRAM + " failed.");
                    }
                }
                claimed.forEach(Sandbox::close);
            }
        }
        return Stream.of(claims, spawns)
                .map(nanos -> Timings.ofNanos(Arrays.copyOfRange(nanos, WARM_UPS, nanos.length)))
                .toList();
    }
}
