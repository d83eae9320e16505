package dev.rivumi.examples.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import org.junit.jupiter.api.Test;

class ScriptRunnerTest {
    @Test
    void runsAScriptInARealSandboxAndFollowsNoLinkThatItLeaves() {
        // snippet load
        SandboxProvider provider = SandboxProviders.load("local");
        Probe probe = provider.probe();
        if (!probe.isUsable()) {
            throw new IllegalStateException(probe.reason() + " " + probe.remedy());
        }
        // end snippet
        try (provider) {
            ScriptRunner runner = new ScriptRunner(provider);
            assertThat(runner.report("sort table.csv > report.txt", "b,2\na,1\n"))
                    .isEqualTo("a,1\nb,2\n");
            assertThat(runner.report("echo oops >&2; exit 1", "")).isEqualTo("The script failed: oops\n");
            assertThat(runner.report("ln -s table.csv report.txt", "a,1\n")).startsWith("No report");
        }
    }
}
