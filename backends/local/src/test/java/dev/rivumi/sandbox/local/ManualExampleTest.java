package dev.rivumi.sandbox.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualExampleTest {
    @Test
    void aBuildChangesItsProjectAndNothingElse(@TempDir Path project, @TempDir Path other) throws IOException {
        Files.writeString(project.resolve("build.sh"), "echo built >output; touch " + other + "/escaped");

        assertThat(build(project).stderr().text()).contains("escaped");

        assertThat(project.resolve("output")).hasContent("built");
        assertThat(other).isEmptyDirectory();
    }

    private static CommandResult build(Path project) {
        // snippet build
        SandboxSpec spec =
                SandboxSpec.builder().mount(Mount.writableWorkspace(project)).build();
        try (SandboxProvider provider = SandboxProviders.load("local");
                Sandbox sandbox = provider.create(spec)) {
            return sandbox.run(Command.of("sh", "build.sh"));
        }
        // end snippet
    }
}
