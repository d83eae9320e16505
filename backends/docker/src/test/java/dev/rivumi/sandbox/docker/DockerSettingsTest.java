package dev.rivumi.sandbox.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.nio.file.Path;
import java.util.Map;
import okio.ByteString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DockerSettingsTest {
    private static final String DIGEST =
            "sha256:" + ByteString.encodeUtf8("a manifest").sha256().hex();

    @ParameterizedTest
    @CsvSource({
        "imag, x, no setting 'imag'",
        "uid, 0, above 0",
        "uid, root, above 0",
        "pull, always, missing or never",
        "timeout, 0, seconds",
        "runtime, '', such as runsc",
        "certificates, /certs, needs a 'host'",
        "host, /run/docker.sock, unix:///PATH",
        "host, npipe:////./pipe/docker_engine, WSL",
        "host, '', unix:///PATH",
        "image, ../containers/x, not an image's name",
        "image, a?force=1, not an image's name",
        "image, a@sha256:12, not an image's name"
    })
    void refusesABadSetting(String name, String value, String words) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SandboxProviders.load("docker", Map.of(name, value)))
                .withMessageContaining(words);
    }

    @ParameterizedTest
    @CsvSource({
        "debian, debian, latest",
        "debian:12.1-slim, debian, 12.1-slim",
        "localhost:5000/a/b, localhost:5000/a/b, latest",
        "registry.example.com:5000/my_team/app:V1, registry.example.com:5000/my_team/app, V1"
    })
    void splitsAnImageName(String name, String repository, String tag) {
        assertThat(ImageName.parse(name)).isEqualTo(new ImageName(repository, tag));
        assertThat(ImageName.parse(name + "@" + DIGEST)).hasToString(repository + "@" + DIGEST);
    }

    @Test
    void aSpecThatNeedsAMountOrLacksAnImageIsRefusedBeforeAnyCall(@TempDir Path folder) {
        try (SandboxProvider provider = SandboxProviders.load("docker", Map.of("host", "unix://" + folder + "/none"))) {
            assertThatThrownBy(() -> provider.create(SandboxSpec.builder().build()))
                    .hasMessageContaining("needs an image");
            assertThatThrownBy(() -> provider.create(SandboxSpec.builder()
                            .image("a")
                            .mount(Mount.readOnly(folder))
                            .build()))
                    .hasMessageContaining("mounts nothing");
        }
    }
}
