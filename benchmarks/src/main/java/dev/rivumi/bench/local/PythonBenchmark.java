package dev.rivumi.bench.local;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.runtime.PythonSession;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.List;

/** A cell in a live Python session, beside starting Python for it in the same sandbox. */
public final class PythonBenchmark {
    private PythonBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        try (SandboxProvider provider = SandboxProviders.load("local");
                Sandbox sandbox = provider.create(SandboxSpec.builder().build());
                PythonSession python = PythonSession.in(sandbox)) {
            List<Timings> times = Timings.interleave(
                    300,
                    300,
                    () -> {
                        if (!python.run("41 + 1").succeeded()) {
                            throw new IllegalStateException("The cell failed.");
                        }
                    },
                    () -> Rounds.run(sandbox, "python3", "-c", "print(41 + 1)"));
            Report.speed("A cell in a live session", times.get(0), "python3 -c", times.get(1), Target.atLeast(10));
        }
    }
}
