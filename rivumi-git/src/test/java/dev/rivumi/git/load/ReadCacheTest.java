package dev.rivumi.git.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.git.load.FolderScan.FoundFile;
import dev.rivumi.git.load.ReadCache.CachedFile;
import dev.rivumi.git.speed.RecentlyUsed;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.eclipse.jgit.lib.FileMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class ReadCacheTest {
    @TempDir
    Path folder;

    @Test
    void onlyAChangedFileIsReadAgainEvenIfItsSizeAndTimeWereRestored(@TempDir Path scratch) throws Exception {
        Path edited = Files.writeString(folder.resolve("edited"), "old");
        Path same = Files.writeString(folder.resolve("same"), "same");
        while (FileStatus.of(same).orElseThrow().isRacyAt(System.currentTimeMillis())) {
            Thread.sleep(10);
        }
        RunRequest first = build(RequestPolicy.defaults());
        FileTime time = Files.getLastModifiedTime(edited);
        Files.setLastModifiedTime(Files.writeString(edited, "new"), time);

        RunRequest second;
        try (Recording reads = new Recording()) {
            reads.enable("jdk.FileRead").withoutThreshold();
            reads.start();
            second = build(RequestPolicy.narrow());
            reads.stop();
            reads.dump(scratch.resolve("reads.jfr"));
        }

        assertThat(RecordingFile.readAllEvents(scratch.resolve("reads.jfr")))
                .extracting(event -> event.getString("path"))
                .contains(edited.toString())
                .doesNotContain(same.toString());
        assertThat(second.files()).containsExactly(SourceFile.text("edited", "new"), SourceFile.text("same", "same"));
        assertThat(first.files()).contains(SourceFile.text("edited", "old"));
    }

    @Test
    void timesThatTheNextEditCouldRepeatProveNothing() throws Exception {
        long second = 1_000_000_000L;
        assertThat(new FileStatus(0, 0, 0, 1, 10 * second + 1).isRacyAt(10_010)).isTrue();
        assertThat(new FileStatus(0, 0, 0, 1, 10 * second + 1).isRacyAt(10_100)).isFalse();
        assertThat(new FileStatus(0, 0, 0, 0, 10 * second).isRacyAt(11_900)).isTrue();

        Path file = Files.writeString(folder.resolve("a"), "a");
        Files.setLastModifiedTime(file, FileTime.fromMillis(System.currentTimeMillis() + 60_000));
        assertThat(loadedContent()).isNotSameAs(loadedContent());
    }

    @Test
    void aFileThatChangesAfterItWasFoundIsReadAgainWithinItsCap() throws Exception {
        Path file = Files.writeString(folder.resolve("a"), "old");
        FoundFile found = new FoundFile("a", file, FileStatus.of(file).orElseThrow(), FileMode.REGULAR_FILE, false);
        Files.writeString(file, "longer");

        try (Spool spool = new Spool()) {
            assertThat(DiskFile.read(found, spool, 6)
                            .orElseThrow()
                            .entry()
                            .content()
                            .toBytes())
                    .asString()
                    .isEqualTo("longer");
            assertThatThrownBy(() -> DiskFile.read(found, spool, 5)).hasMessageContaining("while it was read");
            Files.delete(file);
            assertThat(DiskFile.read(found, spool, 6)).isEmpty();
        }
    }

    @Test
    void itIsBoundedInFilesBytesAndTime() {
        AtomicLong now = new AtomicLong();
        ReadCache cache = new ReadCache(new RecentlyUsed.Bounds(9, 2, 10, Duration.ofNanos(100)), now::get);
        Map<String, CachedFile> file =
                Map.of("a", new CachedFile(1, Entry.file("a", false, Content.of(new byte[3])), false));

        List<FoundFile> found =
                List.of(new FoundFile("a", folder, new FileStatus(0, 3, 0, 0, 0), FileMode.REGULAR_FILE, false));
        Stream.of("first", "second", "third").forEach(source -> cache.remember(source, file, found, 3));
        assertThat(cache.recall("first")).isEmpty();
        assertThat(cache.recall("second")).isSameAs(file);

        cache.remember("third", file, found, 5);
        assertThat(cache.recall("second")).isEmpty();
        assertThat(cache.recall("third")).isSameAs(file);

        now.set(101);
        assertThat(cache.recall("third")).isEmpty();
    }

    private Content loadedContent() {
        return build(RequestPolicy.defaults()).tree().entries().get(0).content();
    }

    private RunRequest build(RequestPolicy policy) {
        return RequestValidator.of(policy).request("x").directory(folder).build();
    }
}
