package dev.rivumi.testkit.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rivumi.sandbox.Command;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** What rules put on the host for a sandbox not to find, and the controls that show that a probe would find it. */
final class HostFixtures {
    private HostFixtures() {}

    /** Returns a new file, alone in its folder, that only confinement keeps any user from reading and writing. */
    static Path openFile(RuleTrial trial, String content) throws IOException {
        Path folder = Files.createTempDirectory("rivumi-conformance").toRealPath();
        Path file = Files.writeString(folder.resolve("file"), content);
        trial.onClose(
                () -> Stream.of(file, folder).forEach(path -> path.toFile().delete()));
        folder.toFile().setReadable(true, false);
        folder.toFile().setExecutable(true, false);
        file.toFile().setReadable(true, false);
        file.toFile().setWritable(true, false);
        return file;
    }

    /** Starts a command on the host, or returns nothing where its program is missing. */
    static Optional<Process> start(RuleTrial trial, Command command) {
        try {
            Process process = new ProcessBuilder(command.argv())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            trial.onClose(process::destroyForcibly);
            return Optional.of(process);
        } catch (IOException missing) {
            return Optional.empty();
        }
    }

    /** Checks that a probe prints what it looks for when it runs unconfined, if the host can run it. */
    static void control(RuleTrial trial, Command probe, String expected) throws IOException {
        Optional<Process> process = start(trial, probe);
        if (process.isPresent()) {
            try (OutputStream stdin = process.get().getOutputStream()) {
                probe.openStdin().orElseGet(InputStream::nullInputStream).transferTo(stdin);
            }
            String output = new String(process.get().getInputStream().readNBytes(RuleTrial.MIB), UTF_8);
            assertTrue(output.contains(expected), "the control failed: the probe finds nothing even unconfined");
        }
    }
}
