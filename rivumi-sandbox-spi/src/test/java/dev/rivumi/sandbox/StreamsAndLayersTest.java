package dev.rivumi.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class StreamsAndLayersTest {
    private static final SandboxFile.Source ABC = () -> new ByteArrayInputStream("abc".getBytes(UTF_8));

    @Test
    void eitherSortOfFileCanBeReadEitherWayAndMoreThanOnce() throws IOException {
        for (SandboxFile file :
                List.of(SandboxFile.of("a", "abc"), SandboxFile.of("a", 3, ABC).withMode(0755))) {
            assertThat(file.size()).isEqualTo(3);
            assertThat(file.open()).hasContent("abc");
            assertThat(UTF_8.decode(file.content()).toString()).isEqualTo("abc");
            assertThat(file.open().readAllBytes()).hasSize(3);
        }
    }

    @Test
    void aSourceOfAnotherSizeFails() {
        for (int size : new int[] {0, 2, 4}) {
            assertThatThrownBy(SandboxFile.of("a", size, ABC)::content)
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining("'a' does not hold the " + size + " bytes");
        }
        assertThatIllegalArgumentException().isThrownBy(() -> SandboxFile.of("a", -1, ABC));
    }

    @Test
    void aSpecHasAtMostOneLayerForTheWorkspaceAndOneForHome() {
        Layer workspace = Layer.of("owner", Sandbox.WORKSPACE, List.of());
        Layer home = Layer.of("owner", Sandbox.HOME, List.of());
        SandboxSpec spec = SandboxSpec.builder().layer(workspace).layer(home).build();

        assertThat(spec.toBuilder().build().layers()).containsExactly(workspace, home);
        assertThatIllegalArgumentException().isThrownBy(() -> spec.toBuilder().layer(home));
        assertThatIllegalArgumentException().isThrownBy(() -> Layer.of("owner", "/tmp", List.of()));
    }
}
