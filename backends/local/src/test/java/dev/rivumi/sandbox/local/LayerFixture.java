package dev.rivumi.sandbox.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A provider with a state folder of its own. {@link OrdinaryUserLayersTest} repeats the subclasses' tests. */
abstract class LayerFixture {
    @TempDir
    Path folder;

    Path state;
    SandboxProvider provider;

    @BeforeEach
    void open() {
        state = folder.resolve("state, with: signs");
        provider = LocalSandboxes.provider(Map.of("state", state.toString()));
    }

    @AfterEach
    void nothingIsLeft() {
        provider.close();
        if (state.toFile().exists()) {
            assertThat(state).isEmptyDirectory();
        }
    }

    static SandboxSpec.Builder spec(LayerEntries workspace) {
        return SandboxSpec.builder().layer(workspace.workspace());
    }

    Sandbox create(LayerEntries workspace) {
        return provider.create(spec(workspace).build());
    }

    static List<String> unchanged(Sandbox sandbox) {
        sandbox.killAll();
        return sandbox.walkChanges(below -> true, 1000).stream()
                .filter(FileInfo::unchanged)
                .map(FileInfo::path)
                .sorted()
                .toList();
    }
}
