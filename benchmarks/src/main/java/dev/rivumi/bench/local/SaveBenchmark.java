package dev.rivumi.bench.local;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.runtime.ManagedSandbox;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.SandboxOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Saving a 200 MB workspace again after one edit, beside its first save. The argument is a new state folder. */
public final class SaveBenchmark {
    private static final int ROUNDS = 5;
    private static final String FILL = """
            for folder in $(seq 20); do mkdir $folder; head -c 10000000 /dev/urandom | split -b 100000 - $folder/; done
            """;

    private SaveBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        List<Timings> first = new ArrayList<>();
        List<Timings> live = new ArrayList<>();
        List<Timings> resumed = new ArrayList<>();
        try (Rivumi rivumi = Rivumi.builder().stateFolder(Path.of(arguments[0])).build()) {
            // The first round warms the JVM.
            for (int round = 0; round <= ROUNDS; round++) {
                SandboxOptions options = SandboxOptions.defaults().withKey("round " + round);
                ManagedSandbox sandbox = rivumi.openSandbox(options);
                Rounds.run(sandbox, "sh", "-ec", FILL);
                first.add(Timings.measure(0, 1, sandbox::save));
                live.add(saveAfterAnEdit(sandbox));
                sandbox.suspend();
                resumed.add(saveAfterAnEdit(rivumi.openSandbox(options)));
                rivumi.deleteSandbox(options);
            }
        }
        Report.time("Saving 200 MB again after one edit", warm(live), "first save", warm(first), Target.atMost(0.1));
        Report.time("The same after a resume", warm(resumed), "first save", warm(first), Target.atMost(0.1));
    }

    private static Timings saveAfterAnEdit(ManagedSandbox sandbox) throws Exception {
        Rounds.run(sandbox, "sh", "-c", "echo edit >>1/aa");
        return Timings.measure(0, 1, sandbox::save);
    }

    private static Timings warm(List<Timings> rounds) {
        return Timings.merge(rounds.subList(1, rounds.size()));
    }
}
