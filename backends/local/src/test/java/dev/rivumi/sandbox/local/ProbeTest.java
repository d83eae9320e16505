package dev.rivumi.sandbox.local;

import static dev.rivumi.sandbox.local.LocalSandboxes.assertFails;
import static dev.rivumi.sandbox.local.LocalSandboxes.chmod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            loopback: Failed RTM_NEWADDR: Operation not permitted  | AppArmor                    | bwrap-userns-restrict
            setting up uid map: Permission denied                  | AppArmor                    | bwrap-userns-restrict
            No permissions to create new namespace                 | User namespaces are blocked | max_user_namespaces
            Creating new namespace failed: No space left on device | User namespaces are blocked | max_user_namespaces
            Unknown option --disable-userns                        | too old                     | 0.8 or newer
            """)
    void aBubblewrapThatFailsIsExplainedAndNothingRunsWithoutIt(String printed, String reason, String remedy)
            throws IOException {
        Path state = folder.resolve("state");
        try (SandboxProvider provider =
                LocalSandboxes.provider(Map.of("bwrap", fakeBwrap(printed).toString(), "state", state.toString()))) {
            Probe probe = provider.probe();

            assertThat(probe.isUsable()).isFalse();
            assertThat(probe.reason()).contains(reason, printed);
            assertThat(probe.remedy()).contains(remedy);
            assertFails(
                    Kind.UNAVAILABLE,
                    remedy,
                    () -> provider.create(SandboxSpec.builder().build()));
        }
        assertThat(state).isEmptyDirectory();
    }

    @Test
    void aFailureThatIsNotKnownIsQuoted() throws IOException {
        assertThat(probe(Map.of("bwrap", fakeBwrap("something new").toString())).reason())
                .contains("something new");
    }

    @Test
    void aMissingBubblewrapIsNamedWithItsPackage() {
        Probe probe = probe(Map.of("bwrap", folder.resolve("absent").toString()));

        assertThat(probe.reason()).contains("not installed");
        assertThat(probe.remedy()).contains("apt-get install bubblewrap");
    }

    @Test
    void nothingIsLaunchedFromWhereOthersCanWrite() throws IOException {
        Path bwrap = fakeBwrap("it ran");
        chmod(folder, "rwxrwxrwx");
        Path link = Files.createSymbolicLink(folder.resolve("link"), Files.createDirectory(folder.resolve("real")));

        assertThat(probe(Map.of("bwrap", bwrap.toString())).reason()).contains("Other users can replace");
        assertThat(probe(Map.of("state", folder.toString())).reason()).contains("only this user can write");
        assertThat(probe(Map.of("state", link.toString())).reason()).contains("only this user can write");
    }

    @Test
    void aLimitThatIsMissingIsReportedAndRefusedWhenRequired() {
        try (SandboxProvider provider = LocalSandboxes.provider(Map.of("cgroup", "none", "state", folder.toString()))) {
            Probe probe = provider.probe();

            assertThat(probe.protections())
                    .contains(Protection.PROCESS_LIMIT, Protection.DISK_LIMIT)
                    .doesNotContain(Protection.MEMORY_LIMIT, Protection.CPU_LIMIT);
            assertThat(probe.reason()).contains("memory_limit, cpu_limit");
            assertThat(probe.remedy()).contains("Delegate=yes");
            SandboxSpec strict =
                    SandboxSpec.builder().require(Protection.MEMORY_LIMIT).build();
            assertFails(Kind.UNSUPPORTED, "memory_limit", () -> provider.create(strict));
            assertThat(provider.list(Map.of())).contains(List.of());
        }
    }

    @Test
    void anImageIsRefused() {
        try (SandboxProvider provider = LocalSandboxes.provider()) {
            SandboxSpec spec = SandboxSpec.builder().image("debian").build();
            assertFails(Kind.UNSUPPORTED, "no images", () -> provider.create(spec));
        }
    }

    @ParameterizedTest
    @CsvSource({"bubblewrap, /usr/bin/bwrap", "bwrap, bwrap", "state, state", "cgroup, box", "uid, 0", "uid, me"})
    void aBadSettingIsNamed(String name, String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LocalSandboxes.provider(Map.of(name, value)))
                .withMessageContaining("'" + name + "'");
    }

    private static Probe probe(Map<String, String> settings) {
        try (SandboxProvider provider = LocalSandboxes.provider(settings)) {
            return provider.probe();
        }
    }

    private Path fakeBwrap(String printed) throws IOException {
        chmod(folder, "rwxr-xr-x");
        Path script =
                Files.writeString(folder.resolve("bwrap"), "#!/bin/sh\necho 'bwrap: " + printed + "' >&2\nexit 1\n");
        return chmod(script, "rwxr-xr-x");
    }
}
