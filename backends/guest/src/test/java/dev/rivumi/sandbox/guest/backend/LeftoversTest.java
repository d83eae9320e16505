package dev.rivumi.sandbox.guest.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.SandboxInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How one process finds and removes what a dead one left. */
class LeftoversTest {
    @TempDir
    Path folder;

    @Test
    void anotherProcessFindsARecordAndRefusesItsId() throws IOException {
        RecordFolder.Entry entry = entry("first");
        new RecordFolder(folder).add(entry);
        RecordFolder other = new RecordFolder(folder);

        assertThat(other.list()).containsExactly(entry.info());
        assertThat(other.find("a")).contains(entry);
        assertThatThrownBy(() -> other.add(entry("second"))).hasMessageContaining("in use");
        other.remove(entry("second"));
        assertThat(other.has(entry)).as("a later sandbox with the same id").isTrue();
        other.remove(entry);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aRecordOfTheFirstReleaseAndAnUnfinishedOneOpen() throws IOException {
        Files.writeString(folder.resolve("a.sandbox"), "created=5\nmarker=first\nlabel.host=dead\ngit=/é\\n\n");
        Files.createFile(folder.resolve("b.sandbox"));

        assertThat(new RecordFolder(folder).find("a")).contains(entry("first"));
        assertThat(new RecordFolder(folder).find("b").orElseThrow().marker()).isEmpty();
    }

    @Test
    void aFolderThatOthersCanWriteIsRefused() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));

        assertThatThrownBy(new RecordFolder(folder)::list).hasMessageContaining("only this user can write");
    }

    @Test
    void onlyTheMarkedProcessIsKilled() throws Exception {
        String marker = UUID.randomUUID().toString();
        Process marked = new ProcessBuilder("sh", "-c", "read line", marker).start();
        Process bystander = new ProcessBuilder("sh", "-c", "read line", "other").start();
        try {
            HostProcesses.kill(
                    entry(marker),
                    line -> line.endsWith(marker + "\0"),
                    Set.of(),
                    Deadline.after(Duration.ofMinutes(1)));

            assertThat(marked.waitFor(1, TimeUnit.MINUTES)).isTrue();
            assertThat(bystander.isAlive()).isTrue();
        } finally {
            marked.destroy();
            bystander.destroy();
        }
    }

    private static RecordFolder.Entry entry(String marker) {
        return new RecordFolder.Entry(
                SandboxInfo.of("a", Map.of("host", "dead"), Instant.ofEpochMilli(5)), marker, Map.of("git", "/é\n"));
    }
}
