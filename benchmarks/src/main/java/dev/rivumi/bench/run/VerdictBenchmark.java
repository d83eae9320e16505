package dev.rivumi.bench.run;

import dev.rivumi.agent.Agents;
import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A run in which the bundled agent makes a fix that a slow check verifies, beside that check on the host.
 *
 * <p>Arguments: an empty folder, and the number of rounds.
 */
public final class VerdictBenchmark {
    private static final String[] CHECK = {"/usr/bin/python3", "-m", "pytest", "-q"};
    private static final String BROKEN = "def add(a, b):\n    return a - b\n";
    private static final String FIXED = "def add(a, b):\n    return a + b\n";
    private static final String TESTS = """
            import time, pytest, calc

            @pytest.mark.parametrize("n", range(100))
            def test_add(n):
                time.sleep(0.096)
                assert calc.add(1, n) == 1 + n
            """;

    private VerdictBenchmark() {}

    public static void main(String[] args) throws Exception {
        Path fixed = Path.of(args[0]);
        Files.writeString(fixed.resolve("calc.py"), FIXED);
        Files.writeString(fixed.resolve("test_calc.py"), TESTS);
        Reply script = Reply.byTurn(
                Reply.toolCall("write_file", Map.of("path", "calc.py", "content", FIXED)), Reply.text("Fixed."));
        try (ScriptedModel model = ScriptedModel.start().otherwise(script);
                Rivumi rivumi = Rivumi.builder()
                        .model(Model.openAi("made-up-key", "scripted")
                                .withBaseUrl(model.baseUrl().toString()))
                        .agent(Agents.bundled())
                        .policy(RequestPolicy.builder().allowCheck(CHECK).build())
                        .build()) {
            Report.note("first run, which fills the baseline's cache", Timings.measure(0, 1, () -> run(rivumi)));
            List<Timings> timings =
                    Timings.interleave(0, Integer.parseInt(args[1]), () -> run(rivumi), () -> checkOnHost(fixed));
            Report.time("a verified fix", timings.get(0), "pytest on the host", timings.get(1), Target.atMost(1.25));
        }
    }

    private static void run(Rivumi rivumi) {
        RunResult result = rivumi.run(rivumi.request("Fix add.")
                .file("calc.py", BROKEN)
                .file("test_calc.py", TESTS)
                .allow("calc.py")
                .check(CHECK)
                .build());
        if (!result.reason().equals(Optional.of(RunReason.VERIFIED))
                || result.tests().orElseThrow().fixed().isEmpty()) {
            throw new IllegalStateException("The run did not show the fix: " + result.message());
        }
    }

    private static void checkOnHost(Path project) throws IOException, InterruptedException {
        int status = new ProcessBuilder(CHECK)
                .directory(project.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .waitFor();
        if (status != 0) {
            throw new IllegalStateException("The check failed on the host: exit " + status);
        }
    }
}
