package dev.rivumi.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SandboxSpecTest {
    private final SandboxSpec.Builder builder = SandboxSpec.builder();

    @Test
    void refusesABackendThatLacksARequiredProtectionAndNamesEachOne() {
        SandboxSpec spec = builder.require(Protection.SECCOMP)
                .allowWithout(Protection.NON_ROOT)
                .build();
        Set<Protection> weak = EnumSet.of(Protection.FILE_ISOLATION, Protection.PROCESS_ISOLATION);
        assertThatThrownBy(() -> spec.checkEnforced("weak", weak))
                .hasFieldOrPropertyWithValue("kind", SandboxException.Kind.UNSUPPORTED)
                .hasMessageContaining("weak backend cannot enforce egress_denied, no_new_privileges, seccomp here");
        spec.checkEnforced("strong", EnumSet.complementOf(EnumSet.of(Protection.NON_ROOT)));
    }

    @Test
    void aCopyKeepsEverythingButTheId() {
        SandboxSpec spec = builder.id("mine")
                .label("a.b", "C_d")
                .image("image")
                .mount(Mount.readOnly(Path.of("tool"), "/opt/tool"))
                .variable("A", "1")
                .require(Protection.LANDLOCK)
                .allowWithout(Protection.EGRESS_DENIED)
                .memoryBytes(16 << 20)
                .diskBytes(1 << 20)
                .maxProcesses(8)
                .cpus(0.5)
                .lifetime(Duration.ofSeconds(1))
                .build();
        SandboxSpec copy = spec.toBuilder().build();
        assertThat(copy).usingRecursiveComparison().ignoringFields("id").isEqualTo(spec);
        assertThat(copy.id()).isNotEqualTo("mine");
    }

    @Test
    void aBuiltSpecIsDetachedAndDrawsItsOwnValidId() {
        SandboxSpec first = builder.build();
        SandboxSpec second =
                builder.label("a", "b").allowWithout(Protection.NON_ROOT).build();
        assertThat(first.labels()).isEmpty();
        assertThat(first.required()).isEqualTo(Protection.requiredByDefault());
        assertThat(first.id()).isNotEqualTo(second.id());
        assertThat(builder.id(first.id()).build().id()).isEqualTo(first.id());
    }

    @Test
    void refusesIdsAndLabelsThatSomeBackendCouldNotStore() {
        for (String name : List.of("", "-a", "a-", "a/b", "..", "a b", "a\n", "é", "a".repeat(64))) {
            assertThatIllegalArgumentException().as(name).isThrownBy(() -> builder.id(name));
            assertThatIllegalArgumentException().as(name).isThrownBy(() -> builder.label(name, "a"));
            assertThatIllegalArgumentException().as(name).isThrownBy(() -> builder.label("a", name));
        }
        assertThatIllegalArgumentException().isThrownBy(() -> builder.id("A"));
        assertThatIllegalArgumentException().isThrownBy(() -> builder.id("a".repeat(49)));
        assertThat(builder.id("a".repeat(48)).label("a".repeat(63), "a").build().labels())
                .hasSize(1);
    }

    @Test
    void refusesLimitsThatNothingCouldRunUnder() {
        assertThatIllegalArgumentException().isThrownBy(() -> builder.memoryBytes(512));
        assertThatIllegalArgumentException().isThrownBy(() -> builder.diskBytes(0));
        assertThatIllegalArgumentException().isThrownBy(() -> builder.maxProcesses(1));
        assertThatIllegalArgumentException().isThrownBy(() -> builder.cpus(Double.NaN));
        assertThatIllegalArgumentException().isThrownBy(() -> builder.lifetime(Duration.ZERO));
        assertThatIllegalArgumentException().isThrownBy(() -> builder.lifetime(Duration.ofDays(366)));
        assertThatIllegalArgumentException().isThrownBy(() -> builder.image(" "));
    }

    @Test
    void aMountNeedsAPlainTargetOfItsOwn() {
        Path source = Path.of("a/../tool");
        for (String target : List.of("/", "opt", "/opt/", "/opt/../etc", "/./opt", "//opt", "/a\0")) {
            assertThatIllegalArgumentException().as(target).isThrownBy(() -> Mount.readOnly(source, target));
        }
        Mount readOnly = Mount.readOnly(source, Sandbox.WORKSPACE);
        assertThat(readOnly.source()).isEqualTo(Path.of("tool").toAbsolutePath());
        assertThat(readOnly.isWritable()).isFalse();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.mount(readOnly).mount(Mount.writableWorkspace(source)));
    }
}
