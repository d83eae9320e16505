package dev.rivumi.bench.docker;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Arguments: the engine's socket, the docker command, the image, and the number of rounds. */
public final class DockerBenchmark {
    private static final Command TRUE = Command.of("true");
    private static final int JIT_WARM_UPS = 1_000;

    private final Path socket;
    private final String client;
    private final String image;
    private final int rounds;

    private DockerBenchmark(String[] arguments) {
        socket = Path.of(arguments[0]);
        client = arguments[1];
        image = arguments[2];
        rounds = Integer.parseInt(arguments[3]);
    }

    public static void main(String[] arguments) throws Exception {
        DockerBenchmark benchmark = new DockerBenchmark(arguments);
        try (SandboxProvider provider = SandboxProviders.load("docker", benchmark.settings())) {
            benchmark.command(provider);
            benchmark.warmStart(provider, benchmark.coldStart(provider));
        }
    }

    private void command(SandboxProvider provider) throws Exception {
        EngineExec exec = new EngineExec(socket);
        try (Sandbox sandbox = provider.create(SandboxSpec.builder().build())) {
            Timings.measure(JIT_WARM_UPS, 1, () -> runTrue(sandbox));
            List<Timings> times = Timings.interleave(
                    rounds, 4 * rounds, () -> runTrue(sandbox), () -> exec.runTrue("rivumi-sandbox-" + sandbox.id()));
            Report.speed(
                    "a command in a live sandbox", times.get(0), "the engine's exec", times.get(1), Target.atLeast(10));
        }
    }

    /** Neither side's removal counts in the first figure, and both do in the second. Returns the first baseline. */
    private Timings coldStart(SandboxProvider provider) throws Exception {
        long[][] nanos = new long[4][rounds];
        for (int round = -Math.min(rounds, 5); round < rounds; round++) {
            int slot = Math.max(0, round);
            long start = System.nanoTime();
            try (Sandbox sandbox = provider.create(SandboxSpec.builder().build())) {
                runTrue(sandbox);
                nanos[0][slot] = System.nanoTime() - start;
            }
            nanos[1][slot] = System.nanoTime() - start;
            nanos[2][slot] = docker("run", "--name", "baseline", "--network", "none", image, "true");
            docker("rm", "baseline");
            nanos[3][slot] = docker("run", "--rm", "--network", "none", image, "true");
        }
        Report.time(
                "create to first command",
                Timings.ofNanos(nanos[0]),
                "docker run",
                Timings.ofNanos(nanos[2]),
                Target.atMost(1.2));
        Report.note(
                "create, command and destroy",
                "Rivumi " + Timings.ofNanos(nanos[1]) + " | docker run --rm " + Timings.ofNanos(nanos[3]));
        return Timings.ofNanos(nanos[2]);
    }

    private void warmStart(SandboxProvider provider, Timings dockerRun) throws InterruptedException {
        long[] nanos = new long[rounds];
        Environment warm = Environment.builder().warmSandboxes(2).build();
        try (Rivumi rivumi =
                Rivumi.builder().backend(provider).environment(warm).build()) {
            for (int round = -Math.min(rounds, 10); round < rounds; round++) {
                // Time for the pool to refill. If it is too short, the figure gets worse.
                Thread.sleep(200 + (long) (2 * dockerRun.p95Millis()));
                long start = System.nanoTime();
                try (Sandbox sandbox = rivumi.openSandbox()) {
                    runTrue(sandbox);
                    nanos[Math.max(0, round)] = System.nanoTime() - start;
                }
            }
        }
        Report.speed("warm pool to first command", Timings.ofNanos(nanos), "docker run", dockerRun, Target.atLeast(30));
    }

    private Map<String, String> settings() {
        return Map.of("host", "unix://" + socket, "image", image);
    }

    /** Returns how many nanoseconds it took. */
    private long docker(String... arguments) throws IOException, InterruptedException {
        List<String> argv = new ArrayList<>(List.of(client, "--host", "unix://" + socket));
        argv.addAll(List.of(arguments));
        long start = System.nanoTime();
        Process process = new ProcessBuilder(argv)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (process.waitFor() != 0) {
            throw new IOException(argv + " failed.");
        }
        return System.nanoTime() - start;
    }

    private static void runTrue(Sandbox sandbox) {
        if (!sandbox.run(TRUE).succeeded()) {
            throw new IllegalStateException("'true' failed.");
        }
    }
}
