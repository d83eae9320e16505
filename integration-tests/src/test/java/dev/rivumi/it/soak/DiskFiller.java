package dev.rivumi.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that takes all the room on a small disk until it is closed. */
record DiskFiller(Path file) implements AutoCloseable {
    private static final long LARGEST_DISK = 512 << 20;

    static DiskFiller fill(Path disk) {
        assertThat(disk.toFile().getTotalSpace())
                .as("Only a test's own small disk may be filled.")
                .isLessThanOrEqualTo(LARGEST_DISK);
        Path file = disk.resolve("filler");
        byte[] block = new byte[1 << 20];
        try (OutputStream out = Files.newOutputStream(file)) {
            while (true) {
                out.write(block);
            }
        } catch (IOException full) {
            assertThat(full).hasMessageContaining("No space left");
            return new DiskFiller(file);
        }
    }

    @Override
    public void close() throws IOException {
        Files.delete(file);
    }
}
