package dev.rivumi.examples.testkit;

import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.Runs;
import java.util.Optional;

/** Proposes a fix for a Python file, but only one that has passed its checks. */
public final class FixBot {
    private final Runs runs;

    /** Creates a bot on the embedded runtime, the HTTP client or a fake. */
    public FixBot(Runs runs) {
        this.runs = runs;
    }

    /** Returns a patch, if the run found one. */
    public Optional<String> propose(String path, String source) {
        RunResult result = runs.run(runs.request("Fix the syntax errors.")
                .file(path, source)
                .allow(path)
                .check("python3", "-m", "compileall", "-q", ".")
                .build());
        return result.status() == RunStatus.COMPLETED ? Optional.of(result.patch()) : Optional.empty();
    }
}
