package dev.rivumi.sandbox.docker;

import static dev.rivumi.sandbox.docker.TestEngine.docker;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Images on a real engine, and in the real registry that stands beside it. They hold one file and no program. */
@Tag("docker")
class RegistryTest {
    private final String name = "127.0.0.1:5000/test/" + UUID.randomUUID();

    @AutoClose
    final SandboxProvider provider = TestEngine.provider();

    @TempDir
    Path folder;

    @Test
    void aMissingImageIsRefusedOrPulledAndItsDigestRecorded() throws Exception {
        String digest = publish("first");

        try (SandboxProvider offline = TestEngine.provider("pull", "never")) {
            assertThatThrownBy(() -> create(offline, name)).hasMessageContaining("does not have the image " + name);
        }
        Sandbox sandbox = create(provider, name);

        assertThat(sandbox.imageDigest()).contains(digest);
        assertThat(sandbox.read("/marker", 100)).asString(UTF_8).isEqualTo("first");
    }

    @Test
    void aNameKeepsItsMeaningWhenTheTagMovesAndTheImageIsPruned() throws Exception {
        String digest = publish("first");
        create(provider, name).close();
        docker("rmi", "--force", docker("inspect", "--format", "{{.Id}}", name));
        assertThat(publish("second")).isNotEqualTo(digest);

        Sandbox sandbox = create(provider, name);

        assertThat(sandbox.imageDigest()).contains(digest);
        assertThat(sandbox.read("/marker", 100)).asString(UTF_8).isEqualTo("first");
        assertThat(create(provider, name + "@" + digest).imageDigest()).contains(digest);
    }

    @Test
    void anImageThatNoRegistryHasIsNamed() {
        assertThatThrownBy(() -> create(provider, name)).hasMessageContainingAll(name, "Check the name");
    }

    @Test
    void anImageChoosesNeitherTheUserNorTheProgramAndItsVolumesAreCapped() throws Exception {
        load("first", "USER root", "ENTRYPOINT [\"/absent\"]", "CMD [\"x\"]", "VOLUME /data", "ENV GREETING=hello");

        Sandbox sandbox = create(provider, name);

        assertThat(sandbox.protections()).contains(Protection.NON_ROOT);
        assertThat(sandbox.run(Command.of("/.rivumi/guest", "build-id"))
                        .stdout()
                        .text())
                .contains(Guest.buildId());
        assertThat(docker(
                        "inspect",
                        "--format",
                        "{{range .Mounts}}{{.Destination}} {{end}}",
                        Container.nameOf(sandbox.id())))
                .isEqualTo("/.rivumi");
    }

    /** Leaves the image in the registry alone, and returns the digest that the engine saw when it pulled it back. */
    private String publish(String marker) throws Exception {
        load(marker);
        // The docker command cannot tell Podman that a registry has no TLS.
        Engine engine = new Engine(DockerSettings.parse(TestEngine.settings()).endpoint(), Duration.ofMinutes(2));
        Engine.Query push = Engine.Query.post("/images/" + name + "/push", Map.of())
                .with("tag", "latest")
                .with("tlsVerify", "false");
        engine.call(push).orThrow("push");
        docker("rmi", name);
        docker("pull", name);
        String pinned = docker("inspect", "--format", "{{index .RepoDigests 0}}", name);
        docker("rmi", name);
        return pinned.substring(pinned.indexOf('@') + 1);
    }

    private void load(String marker, String... changes) throws Exception {
        Path tar = Files.write(
                folder.resolve("image.tar"), TarArchives.ofPrograms(Map.of("marker", marker.getBytes(UTF_8))));
        List<String> arguments = new ArrayList<>(List.of("import"));
        Stream.of(changes).forEach(change -> arguments.addAll(List.of("--change", change)));
        arguments.addAll(List.of(tar.toString(), name));
        docker(arguments.toArray(String[]::new));
    }

    private static Sandbox create(SandboxProvider provider, String image) {
        return provider.create(SandboxSpec.builder().image(image).build());
    }
}
