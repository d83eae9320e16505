package dev.rivumi.sandbox.microvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests share. The system properties come from scripts/suites/microvm. */
final class Machines {
    /** Emulation is slow, and slower on a busy host. */
    static final Duration PATIENCE = Duration.ofMinutes(4);

    private Machines() {}

    static Path image() {
        return Path.of(property("image"));
    }

    static String property(String name) {
        return Objects.requireNonNull(
                System.getProperty("rivumi.microvm." + name), "Run this with scripts/test microvm.");
    }

    static Map<String, String> settings(String backend, String... overrides) {
        Map<String, String> settings =
                new HashMap<>(Map.of("image", image().toString(), "timeout", "" + PATIENCE.toSeconds()));
        settings.putAll(
                backend.equals("qemu") ? Map.of("emulate", "true") : Map.of("firecracker", property("firecracker")));
        if (backend.equals("firecracker") && !property("jailer").isEmpty()) {
            settings.put("jailer", property("jailer"));
        }
        for (int i = 0; i < overrides.length; i += 2) {
            settings.put(overrides[i], overrides[i + 1]);
        }
        return settings;
    }

    static SandboxProvider provider(String backend, String... overrides) {
        return SandboxProviders.load(backend, settings(backend, overrides));
    }

    static SandboxSpec.Builder small() {
        return SandboxSpec.builder().memoryBytes(256 << 20).cpus(1);
    }

    /** Returns both streams of a script. */
    static String sh(Sandbox sandbox, String script) {
        return sandbox.run(Command.of("sh", "-c", "exec 2>&1; " + script))
                .stdout()
                .text();
    }

    /** Returns the live processes whose arguments mention a folder. */
    static List<ProcessHandle> processesUsing(Path folder) {
        return ProcessHandle.allProcesses()
                .filter(process -> proc(process, "cmdline").contains(folder + "/"))
                .toList();
    }

    static String proc(ProcessHandle process, String file) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid(), file), ISO_8859_1);
        } catch (IOException justEnded) {
            return "";
        }
    }

    static Path script(Path file, String text) throws IOException {
        return Files.setPosixFilePermissions(
                Files.writeString(file, "#!/bin/sh\n" + text + "\n"), PosixFilePermissions.fromString("rwx------"));
    }

    static void assertFails(Kind kind, ThrowingCallable call, String... words) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SandboxException.class,
                        e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind))
                .hasMessageContainingAll(words);
    }
}
