package dev.rivumi.sandbox.microvm;

import static dev.rivumi.sandbox.microvm.Machines.assertFails;
import static dev.rivumi.sandbox.microvm.Machines.processesUsing;
import static dev.rivumi.sandbox.microvm.Machines.provider;
import static dev.rivumi.sandbox.microvm.Machines.script;
import static dev.rivumi.sandbox.microvm.Machines.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.guest.backend.RecordFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The host's side alone. Scripts play monitors that misbehave, so no machine is needed. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class ProviderTest {
    /** Like a machine that has hung, it heeds nothing, and keeps its arguments. */
    private static final String HANG =
            "echo 'first line'; printf 'last\\033[0m line\\n'; : >\"$0.up\"; for i in $(seq 600); do sleep 1; done";

    @TempDir
    Path folder;

    @TempDir
    Path state;

    @BeforeEach
    void makeAnImage() throws IOException {
        for (String part : List.of("vmlinux", "initramfs", "root.ext4")) {
            Files.writeString(folder.resolve(part), part);
        }
    }

    @AfterEach
    void nothingIsLeft() {
        assertThat(processesUsing(state)).isEmpty();
        assertThat(state).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"qemu", "firecracker"})
    void withoutAnImageTheProbeGivesTheRemedyAndStartsNothing(String backend) throws IOException {
        Map<String, String> settings = settings(backend, HANG);
        settings.remove("image");
        try (SandboxProvider provider = SandboxProviders.load(backend, settings)) {
            Probe probe = provider.probe();

            assertThat(probe.isUsable()).isFalse();
            assertThat(probe.reason()).isEqualTo("No kernel and root disk are configured.");
            assertThat(probe.remedy()).contains("scripts/microvm-image");
            assertThat(folder.resolve("monitor.up")).doesNotExist();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "network, on",
        "image, relative",
        "timeout, 0",
        "uid, 0",
        "emulate, yes",
        "kernel-arguments, a -- b",
        "jailer, /j"
    })
    void aBadSettingIsNamed(String name, String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SandboxProviders.load("qemu", Map.of(name, value)))
                .withMessageContaining("'" + name + "'");
    }

    @Test
    void whatIsMissingOrUnsafeIsNamed() throws IOException {
        try (SandboxProvider provider = SandboxProviders.load("qemu", settings("qemu", HANG))) {
            assertFails(
                    Kind.UNSUPPORTED,
                    () -> provider.create(small().image("debian:12").build()),
                    "absolute path");
            Files.delete(folder.resolve("monitor"));
            assertThat(provider.probe().reason()).contains("qemu-system-x86_64 is not installed");
            Files.delete(folder.resolve("root.ext4"));
            assertThat(provider.probe().reason()).contains("no readable root.ext4");
            Files.setPosixFilePermissions(state, PosixFilePermissions.fromString("rwxrwxrwx"));
            assertFails(Kind.UNAVAILABLE, () -> provider.list(Map.of()), "only this user can write");
            Files.setPosixFilePermissions(state, PosixFilePermissions.fromString("rwx------"));
        }
    }

    @Test
    void qemuEmulatesOnlyWhenAsked() throws IOException {
        BootPlan boot =
                new BootPlan(small().build(), "marker", state, new VmImage(folder), folder.resolve("initramfs"), "");
        Qemu qemu = new Qemu(new VmSettings("qemu", Map.of(), Qemu.SETTINGS));

        assertThat(String.join(" ", qemu.commandLine(Path.of("/qemu"), boot, Path.of("/a,b"), false)))
                .contains("-accel kvm -cpu host", "-nic none", "elevateprivileges=deny", "path=/a,,b ")
                .doesNotContain("tcg", "mitigations");
    }

    @ParameterizedTest
    @ValueSource(strings = {"qemu", "firecracker"})
    void aMonitorThatFailsToStartIsQuoted(String backend) throws IOException {
        try (SandboxProvider provider = SandboxProviders.load(
                backend, settings(backend, "yes flood | head -c 1000000; echo 'no KVM' >&2; exit 3"))) {
            assertFails(
                    Kind.FAILED, () -> provider.create(small().build()), "no KVM (the monitor exited with status 3)");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"qemu", "firecracker"})
    void aMonitorThatHangsIsEndedAndQuotedWithoutItsEscapes(String backend) throws IOException {
        Map<String, String> settings = settings(backend, HANG);
        settings.put("timeout", "3");
        try (SandboxProvider provider = SandboxProviders.load(backend, settings)) {
            assertFails(Kind.TIMED_OUT, () -> provider.create(small().build()), "first line | last\\u001b[0m line");
        }
    }

    @Test
    void aMonitorEndsAfterItsLifetime() throws IOException {
        MonitorProcess process = new MonitorProcess("test", List.of("/bin/sleep", "600"), Duration.ofMillis(100));

        await().atMost(Machines.PATIENCE).until(() -> !process.isAlive());
    }

    @Test
    void aMonitorDiesWithItsHostAndItsRecordIsFound() throws IOException {
        Map<String, String> settings = settings("qemu", HANG);
        startHost(settings).destroyForcibly();

        await().atMost(Machines.PATIENCE).until(() -> processesUsing(state).isEmpty());
        try (SandboxProvider reaper = SandboxProviders.load("qemu", settings)) {
            assertThat(reaper.list(Map.of("host", "doomed")).orElseThrow())
                    .extracting(SandboxInfo::id)
                    .containsExactly("orphan");
            reaper.destroy("orphan");
        }
    }

    @Test
    void aFrozenHostsMonitorIsFoundByItsMarkerAndNoOtherProcessIsHarmed() throws IOException {
        Map<String, String> settings = settings("qemu", HANG);
        Process host = startHost(settings);
        String marker = new RecordFolder(state).find("orphan").orElseThrow().marker();
        Process bystander = new ProcessBuilder("grep", marker).start();
        try (SandboxProvider reaper = SandboxProviders.load("qemu", settings)) {
            new ProcessBuilder("sh", "-c", "kill -STOP " + host.pid())
                    .start()
                    .onExit()
                    .join();
            List<ProcessHandle> children = host.descendants().toList();
            assertThat(processesUsing(state)).isNotEmpty();

            reaper.destroy("orphan");

            assertThat(processesUsing(state)).isEmpty();
            assertThat(bystander.isAlive()).isTrue();
            children.forEach(ProcessHandle::destroyForcibly);
        } finally {
            host.destroyForcibly();
            bystander.destroyForcibly();
        }
    }

    private Process startHost(Map<String, String> settings) throws IOException {
        List<String> argv = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                DoomedHost.class.getName()));
        settings.forEach((name, value) -> argv.addAll(List.of(name, value)));
        Process host = new ProcessBuilder(argv).start();
        await().atMost(Machines.PATIENCE).until(() -> Files.exists(folder.resolve("monitor.up")));
        return host;
    }

    private Map<String, String> settings(String backend, String behaviour) throws IOException {
        Path monitor = script(folder.resolve("monitor"), "[ \"$1\" != -help ] || exit\n" + behaviour);
        Map<String, String> settings = new HashMap<>(Map.of(
                "image", folder.toString(), "state", state.toString(), "timeout", "600", backend, monitor.toString()));
        if (backend.equals("qemu")) {
            settings.put("emulate", "true");
        }
        return settings;
    }
}
