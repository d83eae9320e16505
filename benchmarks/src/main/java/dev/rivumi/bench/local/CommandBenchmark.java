package dev.rivumi.bench.local;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.List;

/** Running {@code true} in a live sandbox, beside spawning it with no sandbox at all. */
public final class CommandBenchmark {
    private CommandBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        try (SandboxProvider provider = SandboxProviders.load("local");
                Sandbox sandbox = provider.create(SandboxSpec.builder().build())) {
            Timings.Task ours = () -> Rounds.run(sandbox, "/bin/true");
            Timings.Task bare = () -> Rounds.spawn("/bin/true");

            List<Timings> alone = Timings.interleave(1000, 1000, ours, bare);
            Report.time("A command in a live sandbox", alone.get(0), "ProcessBuilder", alone.get(1), Target.atMost(1));
            List<Timings> crowd = Rounds.crowded(3, 20, ours, bare);
            Report.time("The same, 50 at once", crowd.get(0), "ProcessBuilder", crowd.get(1), Target.atMost(1));
        }
    }
}
