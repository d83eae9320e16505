package dev.rivumi.it.projects;

import static dev.rivumi.it.projects.ProjectFixture.output;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Snapshot;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotTest {
    private static final String DESCRIBE = """
            find . -mindepth 1 -printf '%p %y %m %l\\n' | sort; find . -type f -exec cksum {} + | sort
            """;

    @AutoClose
    final SandboxProvider provider = SandboxProviders.load("local");

    @AutoClose
    final Sandbox sandbox = open();

    @Test
    void aRollbackAndANewSandboxBothHoldExactlyWhatWasCopied() {
        output(sandbox, """
                mkdir -p src/deep empty/nested private readonly
                echo a >src/deep/a; echo b >'-odd "name" é'; printf '\\0\\377' >binary; : >readonly/nothing
                head -c 9000000 /dev/urandom >src/large
                ln -s deep/a src/link; ln -s /etc outside
                chmod 755 src/large; chmod 400 binary; chmod 700 private; chmod 555 readonly
                """);
        String before = output(sandbox, DESCRIBE);

        try (Snapshot snapshot = Snapshot.of(sandbox)) {
            output(sandbox, """
                    rm -r src empty; ln -s /tmp src; echo x >empty; echo new >.new; mkfifo pipe
                    mkdir -p locked/in; touch "$(printf 'bad\\377')"; chmod 0 locked/in locked; echo stays >/tmp/outside
                    """);
            snapshot.restore(sandbox);

            assertThat(output(sandbox, DESCRIBE)).isEqualTo(before);
            assertThat(output(sandbox, "ls /tmp")).isEqualTo("outside\n");
            sandbox.close();
            try (Rivumi rivumi = Rivumi.builder().backend(provider).build();
                    Sandbox other = snapshot.start(rivumi::openSandbox)) {
                assertThat(output(other, DESCRIBE)).isEqualTo(before);
            }
        }
    }

    @Test
    void aTreeTooLargeForOneListingIsCopiedWhole() {
        output(sandbox, "for d in a b/c; do mkdir -p $d; (cd $d; seq 26000 | xargs touch); done; mkdir empty");

        try (Snapshot snapshot = Snapshot.of(sandbox);
                Sandbox other = snapshot.start(this::open)) {
            assertThat(output(other, "find . -mindepth 1 | wc -l")).isEqualTo("52004\n");
        }
    }

    @Test
    void aWorkspaceOverTheCapIsRefusedByName() {
        output(sandbox, "head -c 2000 /dev/zero >big");

        assertThatThrownBy(() -> Snapshot.of(sandbox, 1_000))
                .isInstanceOf(SandboxException.class)
                .hasMessageContainingAll("/workspace/big", "1,000 bytes");
    }

    @Test
    void aClosedSnapshotChangesNothingAndLeavesNoSandbox() {
        Snapshot snapshot = Snapshot.of(sandbox);
        snapshot.close();
        output(sandbox, "touch kept");
        Sandbox other = open();

        assertThatThrownBy(() -> snapshot.restore(sandbox)).hasMessageContaining("closed");
        assertThatThrownBy(() -> snapshot.start(() -> other)).isInstanceOf(IllegalStateException.class);

        assertThat(output(sandbox, "ls")).isEqualTo("kept\n");
        assertThatThrownBy(() -> output(other, "true")).isInstanceOf(SandboxException.class);
    }

    @Test
    void aFolderOfTheHostIsNeverEmptied(@TempDir Path folder) throws IOException {
        Path precious = Files.writeString(folder.resolve("precious"), "work");
        SandboxSpec onHost =
                SandboxSpec.builder().mount(Mount.writableWorkspace(folder)).build();

        try (Snapshot snapshot = Snapshot.of(sandbox);
                Sandbox mounted = provider.create(onHost)) {
            assertThatThrownBy(() -> snapshot.restore(mounted)).hasMessageContaining("folder of the host");
        }
        assertThat(precious).hasContent("work");
    }

    @Test
    void norIsOneWhoseMountsCannotBeTold(@TempDir Path folder) throws IOException {
        Path precious = Files.writeString(folder.resolve("precious"), "work");
        SandboxSpec withoutGrep = SandboxSpec.builder()
                .mount(Mount.writableWorkspace(folder))
                .variable("PATH", "/tmp/bin")
                .build();

        try (Snapshot snapshot = Snapshot.of(sandbox);
                Sandbox mounted = provider.create(withoutGrep)) {
            mounted.write(Stream.of("sh", "chmod", "find", "rm")
                    .map(name -> SandboxFile.link("/tmp/bin/" + name, "/usr/bin/" + name))
                    .toList());

            assertThatThrownBy(() -> snapshot.restore(mounted)).hasMessageContainingAll("grep", "Nothing was changed");
        }
        assertThat(precious).hasContent("work");
    }

    private Sandbox open() {
        return provider.create(SandboxSpec.builder().build());
    }
}
