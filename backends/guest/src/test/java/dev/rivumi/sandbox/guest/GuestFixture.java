package dev.rivumi.sandbox.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Starts the real guest in the places where backends put it. The namespaces add no confinement that a test asserts. */
enum GuestFixture {
    /** As in bubblewrap, a container or a virtual machine. */
    PID_1,
    /** As in a pod, over an exec. */
    NOT_PID_1,
    /** As under gVisor: trees are then found by scanning, as they also are below Landlock ABI 6. */
    NO_LANDLOCK;

    static final String GUEST = "/opt/guest";
    static final Path FOLDER = install();

    /** The version of this kernel's Landlock, or 0. */
    static final int LANDLOCK_ABI = Math.max(
            0,
            Integer.parseInt(
                    PID_1.unconfined("python3 -c 'import ctypes; print(ctypes.CDLL(None).syscall(444, 0, 0, 1))'")
                            .strip()));

    Sandbox open() {
        return open(SandboxSpec.builder().build(), connector -> connector);
    }

    Sandbox open(SandboxSpec spec, UnaryOperator<GuestConnector> adjust) {
        return connect(start(Guest.serveCommand(GUEST)), spec, adjust);
    }

    static Sandbox connect(Process process, SandboxSpec spec, UnaryOperator<GuestConnector> adjust) {
        GuestConnector connector = Guest.connector(
                        "test", spec, () -> process.destroyForcibly().onExit().join())
                .protections(Protection.requiredByDefault());
        return adjust.apply(connector).connect(process.getInputStream(), process.getOutputStream());
    }

    /** Runs a script in the same namespaces with no guest, as a control. */
    String unconfined(String script) {
        try {
            Process process = start(List.of("sh", "-c", "exec 2>&1; " + script));
            process.getOutputStream().close();
            return new String(process.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Process start(List<String> command) {
        List<String> line =
                new ArrayList<>(List.of("sh", "-c", "exec \"$@\" 3<\"$0\"", FOLDER + "/no-landlock", "bwrap"));
        line.addAll(List.of(("--unshare-user --unshare-pid --unshare-net --uid 1000 --gid 1000 --cap-drop ALL"
                        + " --die-with-parent --ro-bind /usr /usr --ro-bind-try /bin /bin --ro-bind-try /lib /lib"
                        + " --ro-bind-try /lib64 /lib64 --ro-bind-try /etc/alternatives /etc/alternatives"
                        + " --proc /proc --dev /dev --size 33554432 --tmpfs /workspace --tmpfs /tmp"
                        + " --dir /home/sandbox --dir /run/rivumi --dir /elsewhere --chdir /workspace"
                        + " --clearenv --setenv PATH /usr/bin:/bin --setenv SUPERVISOR_ONLY canary")
                .split(" ")));
        line.addAll(List.of("--ro-bind", FOLDER.toString(), "/opt"));
        if (this == PID_1) {
            line.add("--as-pid-1");
        } else if (this == NO_LANDLOCK) {
            line.addAll(List.of("--seccomp", "3"));
        }
        line.addAll(command);
        try {
            return new ProcessBuilder(line)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Command script(String script) {
        return Command.of("sh", "-c", script);
    }

    /** Returns both streams of a script. */
    static String sh(Sandbox sandbox, String script) {
        CommandResult result = sandbox.run(script(script));
        return result.stdout().text() + result.stderr().text();
    }

    /** Returns the command lines in the sandbox that hold the word. */
    static String processes(Sandbox sandbox, String word) {
        return sandbox.run(script("for p in /proc/[0-9]*; do tr '\\0' ' ' <$p/cmdline; echo; done"))
                .stdout()
                .text()
                .lines()
                .filter(line -> line.contains(word))
                .reduce("", String::concat);
    }

    private static Path install() {
        try {
            Path folder = Files.createTempDirectory("rivumi-guest-test");
            folder.toFile().deleteOnExit();
            for (String name : List.of("guest", "no-landlock", "probe", "probe.c")) {
                folder.resolve(name).toFile().deleteOnExit();
            }
            Files.write(folder.resolve("guest"), Guest.binary(System.getProperty("os.arch")));
            Files.setPosixFilePermissions(folder.resolve("guest"), PosixFilePermissions.fromString("r-xr-xr-x"));

            // A seccomp program that answers landlock_create_ruleset with ENOSYS.
            ByteBuffer filter = ByteBuffer.allocate(32).order(ByteOrder.LITTLE_ENDIAN);
            filter.putInt(0x20).putInt(0).putInt(0x01000015).putInt(444);
            filter.putInt(0x06).putInt(0x00050026).putInt(0x06).putInt(0x7FFF0000);
            Files.write(folder.resolve("no-landlock"), filter.array());
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
