package dev.rivumi.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ValueTypesTest {
    @Test
    void aFileIsDetachedFromItsBytesAndNeverPrintsThem() {
        byte[] bytes = "secret".getBytes(UTF_8);
        SandboxFile file = SandboxFile.of("a..b/token", bytes).withMode(0600);
        bytes[0] = 'X';
        file.content().position(3);
        assertThat(UTF_8.decode(file.content()).toString()).isEqualTo("secret");
        assertThat(file.content().isReadOnly()).isTrue();
        assertThat(file.mode()).isEqualTo(0600);
        assertThat(file.toString()).doesNotContain("secret");
    }

    @Test
    void aFileFromABufferHoldsWhatRemainedInIt() {
        ByteBuffer buffer = ByteBuffer.wrap("abc".getBytes(UTF_8)).position(1);
        SandboxFile file = SandboxFile.of("a", buffer);
        buffer.position(3);
        assertThat(UTF_8.decode(file.content()).toString()).isEqualTo("bc");
    }

    @Test
    void aFileRefusesEscapingPathsAndSpecialModes() {
        for (String path : List.of("", "..", "a/../b", "a/..", "a\0")) {
            assertThatIllegalArgumentException().as(path).isThrownBy(() -> SandboxFile.of(path, ""));
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SandboxFile.of("a", "").withMode(04755));
        assertThatIllegalArgumentException().isThrownBy(() -> SandboxFile.link("a", ""));
        assertThatIllegalArgumentException().isThrownBy(() -> SandboxFile.of("a", "\ud800"));
        assertThat(SandboxFile.link("a", "../b").linkTarget()).contains("../b");
    }

    @Test
    void onlyARegularFileIsExecutable() {
        assertThat(FileInfo.of("a", FileInfo.Type.FILE, 0, 0744, "").executable())
                .isTrue();
        assertThat(FileInfo.of("a", FileInfo.Type.FILE, 0, 0655, "").executable())
                .isFalse();
        assertThat(FileInfo.of("a", FileInfo.Type.FOLDER, 0, 0755, "").executable())
                .isFalse();
    }

    @Test
    void anEntryHasATargetOnlyIfItIsALinkAndPrintsOnOneLine() {
        FileInfo link = FileInfo.of("a\nb", FileInfo.Type.LINK, 0, 0777, "\033[2J");
        assertThat(link.linkTarget()).contains("\033[2J");
        assertThat(link).hasToString("LINK a\\nb -> \\u001b[2J (0 bytes, mode 777)");
        assertThat(FileInfo.of("a", FileInfo.Type.FILE, 0, 0644, "").linkTarget())
                .isEmpty();
    }

    @Test
    void aFailedProbePrefersTheFailuresOwnRemedy() {
        SandboxException known = SandboxException.withRemedy(SandboxException.Kind.UNAVAILABLE, "Broken.", "Mend it.");
        assertThat(known).hasMessage("Broken. Mend it.");
        assertThat(Probe.failed(known, "Look."))
                .extracting(Probe::isUsable, Probe::reason, Probe::remedy)
                .containsExactly(false, "Broken.", "Mend it.");
        assertThat(Probe.failed(new SandboxException(SandboxException.Kind.FAILED, "It\ndied."), "Look."))
                .extracting(Probe::isUsable, Probe::reason, Probe::remedy)
                .containsExactly(false, "A trial sandbox failed: It\\ndied.", "Look.");
    }

    @Test
    void anUnusableProbeHasAReasonARemedyAndNoProtections() {
        assertThatIllegalArgumentException().isThrownBy(() -> Probe.unusable("Broken.", " "));
        assertThatIllegalArgumentException().isThrownBy(() -> Probe.unusable("", "Mend it."));
        Probe probe = Probe.unusable("Broken.", "Mend it.");
        assertThat(probe.isUsable()).isFalse();
        assertThat(probe.protections()).isEmpty();
        assertThat(probe).hasToString("unusable: Broken. Mend it.");
    }

    @Test
    void protectionsAreOrderedAndHaveStableIds() {
        assertThat(Probe.usable(Set.of(Protection.values())).protections())
                .map(Protection::id)
                .startsWith(
                        "file_isolation",
                        "process_isolation",
                        "egress_denied",
                        "non_root",
                        "no_new_privileges",
                        "landlock",
                        "seccomp",
                        "memory_limit",
                        "process_limit",
                        "cpu_limit",
                        "disk_limit");
        assertThat(Protection.fromId("cpu_limit")).isEqualTo(Protection.CPU_LIMIT);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Protection.fromId("cpu"))
                .withMessageContaining("cpu_limit");
    }
}
