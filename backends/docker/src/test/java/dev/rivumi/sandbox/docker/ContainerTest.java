package dev.rivumi.sandbox.docker;

import static dev.rivumi.sandbox.docker.TestEngine.docker;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the conformance suite does not ask, against a real engine. */
@Tag("docker")
class ContainerTest {
    @AutoClose
    final SandboxProvider provider = TestEngine.provider("image", TestEngine.image());

    @Test
    void onlyTheCappedFoldersAreWritableEvenWithoutTheGuestsOwnWall() throws Exception {
        Sandbox sandbox = provider.create(SandboxSpec.builder().build());

        // The engine's exec is outside Landlock, so this shows the container alone.
        String writable = docker("exec", Container.nameOf(sandbox.id()), "sh", "-c", """
                for folder in /var/tmp /run /run/lock $(cut -d' ' -f2 /proc/mounts); do
                  case $folder in /proc* | /sys* | /dev/mqueue) continue ;; esac
                  touch $folder/new 2>/dev/null && echo $folder
                done
                chmod u+w /.rivumi/guest 2>/dev/null && echo guest
                grep -q 'CapBnd:.0*$' /proc/self/status || echo capabilities
                """);

        Set<String> capped = new HashSet<>(Set.of("/workspace", "/home/sandbox", "/tmp", "/run/rivumi", "/dev/shm"));
        if (TestEngine.kind().equals("podman")) {
            capped.add("/var/tmp");
            assertThat(docker("exec", Container.nameOf(sandbox.id()), "grep", " /var/tmp ", "/proc/mounts"))
                    .contains("size=");
        }
        assertThat(writable.lines()).hasSameElementsAs(capped);
    }

    @Test
    void theEngineKeepsNoLogAndNothingIsLeft() throws Exception {
        String volumes = docker("volume", "ls", "--quiet");
        Sandbox sandbox = provider.create(SandboxSpec.builder().build());
        String name = Container.nameOf(sandbox.id());
        assertThat(docker("inspect", "--format", "{{.HostConfig.LogConfig.Type}}:{{.LogPath}}", name))
                .isEqualTo("none:");
        assertThat(docker("volume", "ls", "--quiet")).isNotEqualTo(volumes);

        sandbox.close();

        assertThat(docker("ps", "--all", "--format", "{{.Names}}")).doesNotContain(name);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> docker("volume", "ls", "--quiet").equals(volumes));
    }

    @Test
    void aProbeWithoutAnImageFindsTheSameAndLeavesNone() throws Exception {
        String images = docker("images", "--all", "--quiet");
        try (SandboxProvider imageless = TestEngine.provider()) {
            Probe probe = imageless.probe();

            assertThat(probe.protections())
                    .as(probe.toString())
                    .isNotEmpty()
                    .isEqualTo(provider.probe().protections());
        }
        assertThat(docker("images", "--all", "--quiet")).isEqualTo(images);
    }

    @Test
    void aRuntimeThatTheEngineLacksIsNotReplaced() {
        try (SandboxProvider other = TestEngine.provider("image", TestEngine.image(), "runtime", "absent")) {
            assertThatThrownBy(() -> other.create(
                            SandboxSpec.builder().label("test", "runtime").build()))
                    .hasMessageContaining("absent");
            assertThat(other.list(Map.of("test", "runtime"))).contains(List.of());
        }
    }

    @Test
    void theSmallestLimitsStillStart() {
        assumeFalse(TestEngine.kind().equals("gvisor"), "gVisor needs more threads than that for itself");
        Sandbox sandbox = provider.create(
                SandboxSpec.builder().maxProcesses(8).diskBytes(1 << 20).build());

        assertThat(sandbox.run(Command.of("id", "-u")).stdout().text()).isEqualTo("1000\n");
    }

    @Test
    void worksOverTlsToARemoteEngine(@TempDir Path folder) throws IOException {
        Certificates certificates = new Certificates();
        certificates.writeClient(folder, "PRIVATE KEY");
        byte[] bytes = new byte[3 << 20];
        new Random(1).nextBytes(bytes);
        try (TlsRelay relay = new TlsRelay(
                        certificates.server(),
                        DockerSettings.parse(TestEngine.settings()).endpoint().socket());
                SandboxProvider remote = TestEngine.provider("host", relay.host(), "certificates", folder.toString());
                Sandbox sandbox = remote.create(
                        SandboxSpec.builder().image(TestEngine.image()).build())) {
            sandbox.write(List.of(SandboxFile.of("in", bytes)));

            assertThat(sandbox.run(Command.of("cp", "in", "out")).succeeded()).isTrue();
            assertThat(sandbox.read("out", bytes.length)).isEqualTo(bytes);
        }
    }
}
