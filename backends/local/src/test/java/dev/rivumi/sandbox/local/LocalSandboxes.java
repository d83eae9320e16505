package dev.rivumi.sandbox.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of this backend share. The system property rivumi.test.bwrap runs them on another bubblewrap. */
final class LocalSandboxes {
    static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private LocalSandboxes() {}

    static SandboxProvider provider() {
        return provider(Map.of());
    }

    static SandboxProvider provider(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        if (System.getProperty("rivumi.test.bwrap") != null) {
            all.putIfAbsent("bwrap", System.getProperty("rivumi.test.bwrap"));
        }
        return SandboxProviders.load("local", all);
    }

    static Command script(String script) {
        return Command.of("sh", "-c", script);
    }

    /** Returns both streams of a script. */
    static String sh(Sandbox sandbox, String script) {
        CommandResult result = sandbox.run(script(script));
        return result.stdout().text() + result.stderr().text();
    }

    /** Runs a script on the host, as a control. */
    static String onHost(String script) throws IOException {
        Process process =
                new ProcessBuilder("sh", "-c", script).redirectErrorStream(true).start();
        process.getOutputStream().close();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    /** Returns the host's live processes that have this argument. */
    static List<ProcessHandle> processesWith(String argument) {
        return ProcessHandle.allProcesses()
                .filter(process -> proc(process, "cmdline").contains("\0" + argument + "\0"))
                .toList();
    }

    static String proc(ProcessHandle process, String file) {
        return KernelFiles.readOrEmpty(Path.of("/proc/" + process.pid(), file));
    }

    static Path chmod(Path path, String permissions) {
        try {
            return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void assertFails(SandboxException.Kind kind, String words, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SandboxException.class,
                        e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind))
                .hasMessageContaining(words);
    }
}
