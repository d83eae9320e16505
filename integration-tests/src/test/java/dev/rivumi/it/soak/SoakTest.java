package dev.rivumi.it.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class SoakTest {
    @TempDir
    Path folder;

    @Test
    void aShortSeededSoakLeavesNothingBehind() throws Exception {
        soak(200, 1);
    }

    @Test
    @Tag("soak")
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void tenThousandRunsLeaveNothingBehind() throws Exception {
        soak(Integer.getInteger("soak.runs", 10_000), Long.getLong("soak.seed", System.nanoTime()));
    }

    private void soak(int runs, long seed) throws Exception {
        // Under root, sandboxes run as another user, who must get through to the backend's state folder.
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path output = folder.resolve("output");
        Process soak = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-Djava.io.tmpdir=" + Files.createDirectory(folder.resolve("tmp")),
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Soak.class.getName(),
                        Integer.toString(runs),
                        Long.toString(seed))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            int status = soak.waitFor();
            String report = Files.readString(output, UTF_8);
            assertThat(status).as("seed %d:%n%s", seed, report).isZero();
            System.out.print(report);
        } finally {
            soak.destroyForcibly();
        }
    }
}
