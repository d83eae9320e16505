package dev.rivumi.examples.environment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import org.junit.jupiter.api.Test;

class ExperimentsTest {
    @Test
    void neitherAFailedCommandNorOneOnACopyLeavesATrace() {
        try (Rivumi rivumi = Experiments.withWarmSandboxes();
                Sandbox sandbox = rivumi.openSandbox()) {
            Experiments.attempt(sandbox, Command.of("touch", "kept"));
            Experiments.attempt(sandbox, Command.of("sh", "-c", "mv kept moved; false"));

            assertThat(Experiments.onACopy(rivumi, sandbox, Command.of("rm", "kept"))
                            .exitCode())
                    .isZero();
            assertThat(sandbox.run(Command.of("ls")).stdout().text()).isEqualTo("kept\n");
        }
    }
}
