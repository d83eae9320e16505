package dev.rivumi.examples.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.util.List;

/** Runs a stranger's shell script on a table, and returns the report that it writes. */
public final class ScriptRunner {
    private final SandboxProvider provider;

    /** Creates a runner on any backend. */
    public ScriptRunner(SandboxProvider provider) {
        this.provider = provider;
    }

    /** Returns the script's report, or why there is none. */
    public String report(String script, String table) {
        // snippet run
        SandboxSpec spec = SandboxSpec.builder().memoryBytes(256 << 20).build();
        try (Sandbox sandbox = provider.create(spec)) {
            sandbox.write(List.of(SandboxFile.of("job.sh", script), SandboxFile.of("table.csv", table)));
            CommandResult result = sandbox.run(Command.of("sh", "job.sh").withTimeout(Duration.ofSeconds(30)));
            if (!result.succeeded()) {
                return "The script failed: " + result.stderr().text();
            }
            return new String(sandbox.read("report.txt", 1 << 20), UTF_8);
        } catch (SandboxException e) {
            provider.destroy(spec.id()); // A creation that failed may have left something.
            return "No report: " + e.getMessage();
        }
        // end snippet
    }
}
