package dev.rivumi.sandbox.microvm;

import static dev.rivumi.sandbox.microvm.Machines.assertFails;
import static dev.rivumi.sandbox.microvm.Machines.processesUsing;
import static dev.rivumi.sandbox.microvm.Machines.provider;
import static dev.rivumi.sandbox.microvm.Machines.script;
import static dev.rivumi.sandbox.microvm.Machines.sh;
import static dev.rivumi.sandbox.microvm.Machines.small;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.guest.Guest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to a machine, on a real kernel. */
@Tag("microvm")
class MachineTest {
    @TempDir
    Path state;

    @TempDir
    Path folder;

    @AfterEach
    void nothingIsLeft() {
        assertThat(processesUsing(state)).isEmpty();
        assertThat(state).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"qemu", "firecracker"})
    void aMachineHasThisBuildsGuestNoNetworkDeviceAndAReadOnlyDiskKnownByDigest(String backend) throws IOException {
        Path image = imageWithout("initramfs");
        Files.writeString(folder.resolve("rivumi-guest"), "a stale guest");
        onHost("{ cat \"$1/initramfs\"; echo rivumi-guest | cpio -o --quiet -H newc; } >" + image + "/initramfs");
        try (SandboxProvider provider = provider(backend, "state", state.toString());
                Sandbox sandbox =
                        provider.create(small().image(image.toString()).build())) {
            assertThat(sh(
                                    sandbox,
                                    "$RIVUMI_GUEST build-id; ls /sys/class/net; cat /sys/block/vda/ro; id -u; touch /var/tmp/x")
                            .lines())
                    .containsExactly(
                            Guest.buildId(),
                            "lo",
                            "1",
                            "1000",
                            "touch: cannot touch '/var/tmp/x': Read-only file system");
            assertThat(sh(sandbox, "cat /proc/sys/kernel/random/boot_id"))
                    .hasSize(37)
                    .isNotEqualTo(Files.readString(Path.of("/proc/sys/kernel/random/boot_id")));
            assertThat(
                            sh(
                                    sandbox,
                                    "for f in /dev/console /dev/vda /sys/fs/cgroup/cgroup.procs /sys/fs/cgroup/sandbox/memory.max $RIVUMI_GUEST; do [ -e $f -a ! -w $f ] || echo $f; done"))
                    .isEmpty();
            assertThat(sandbox.imageDigest())
                    .contains("sha256:"
                            + onHost("openssl sha256 -r \"$1/root.ext4\"").substring(0, 64));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"qemu", "firecracker"})
    void aPanicEndsTheCommandWithTheKernelsReason(String backend) {
        try (SandboxProvider provider =
                        provider(backend, "state", state.toString(), "kernel-arguments", "sysctl.vm.panic_on_oom=2");
                Sandbox sandbox = provider.create(small().memoryBytes(16 << 20).build())) {
            assertFails(
                    Kind.GONE, () -> sh(sandbox, "cat /dev/zero >fill"), "Kernel panic - not syncing: Out of memory");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"qemu", "firecracker"})
    void aPanicWhileBootingSaysWhatLedToIt(String backend) throws IOException {
        Path image = imageWithout("root.ext4");
        Files.write(image.resolve("root.ext4"), new byte[1 << 20]);
        try (SandboxProvider provider = provider(backend, "state", state.toString(), "image", image.toString())) {
            assertFails(
                    Kind.FAILED, () -> provider.create(small().build()), "cannot mount the root disk", "Kernel panic");
        }
    }

    @Test
    void aBootThatHangsEndsWithTheConsolesLastLines() {
        String waitForever = "rdinit=/none root=/dev/none rootwait earlyprintk=serial loglevel=7";
        try (SandboxProvider provider =
                provider("qemu", "state", state.toString(), "timeout", "20", "kernel-arguments", waitForever)) {
            assertFails(Kind.TIMED_OUT, () -> provider.create(small().build()), "waited 20 s", "Its last words: [ ");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"qemu", "firecracker"})
    void aMonitorThatDiesEndsTheCommandWithTheConsolesLastLines(String backend) {
        try (SandboxProvider provider = provider(backend, "state", state.toString(), "kernel-arguments", "loglevel=7");
                Sandbox sandbox = provider.create(small().build())) {
            Command killed = Command.of("sh", "-c", "echo up; sleep 3600")
                    .withListener((stderr, bytes) -> monitor().destroyForcibly());

            assertFails(Kind.GONE, () -> sandbox.run(killed), "EXT4-fs (vda): mounted", "exited with status 137");
        }
    }

    @Test
    void qemuIsConfinedAndASupervisorThatDiesOfTheMemoryLimitSaysSo() {
        try (SandboxProvider provider = provider("qemu", "state", state.toString());
                Sandbox sandbox = provider.create(small().memoryBytes(16 << 20).build())) {
            assertThat(Machines.proc(monitor(), "status"))
                    .contains("Seccomp:\t2")
                    .doesNotContainPattern("(?m)^[UG]id:.*\t0\\b");
            assertFails(
                    Kind.OUT_OF_MEMORY,
                    () -> sandbox.write(List.of(SandboxFile.of("big", new byte[24 << 20]))),
                    "16 MiB");
        }
    }

    @Test
    void aJailedFirecrackerIsGivenPathsInsideItsJail() {
        String standIn = Machines.property("standIn");
        try (SandboxProvider provider =
                provider("firecracker", "state", state.toString(), "firecracker", standIn, "jailer", standIn)) {
            Probe probe = provider.probe();

            assertThat(probe.isUsable()).as(probe.toString()).isTrue();
        }
    }

    private ProcessHandle monitor() {
        return processesUsing(state).stream()
                .filter(process -> process.parent().equals(Optional.of(ProcessHandle.current())))
                .findFirst()
                .orElseThrow();
    }

    private Path imageWithout(String part) throws IOException {
        Path image = Files.createDirectory(folder.resolve("image"));
        for (String name : List.of("vmlinux", "initramfs", "root.ext4")) {
            if (!name.equals(part)) {
                Files.createSymbolicLink(image.resolve(name), Machines.image().resolve(name));
            }
        }
        return image;
    }

    private String onHost(String script) throws IOException {
        Process process = new ProcessBuilder(
                        "sh", "-c", script, "sh", Machines.image().toString())
                .directory(folder.toFile())
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).isZero();
        return output;
    }
}
