package dev.rivumi.runtime.snapshots;

import static dev.rivumi.runtime.snapshots.SnapshotFuzzer.read;
import static dev.rivumi.runtime.snapshots.SnapshotFuzzer.sealed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.trees.StartingFiles;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotReaderTest {
    private static final int FILE = 0100644;
    private static final int LINK = 0120000;
    private static final int FOLDER = 040755;

    @AutoClose
    final Spool spool = Spool.untilClosed();

    @Test
    void whatWasWrittenIsReadBackButNotWithAnyBitFlippedOrByteMissing() throws IOException {
        Tree workspace = Tree.of(List.of(
                Entry.folder("a", 0700),
                Entry.file("a/é 😀\n", 0400, Content.of(new byte[] {0, -1})),
                Entry.link("b", "/etc")));
        SnapshotFolders folders =
                new SnapshotFolders(new StartingFiles(workspace, Tree.of(List.of(Entry.folder(".empty", 0755)))), true);
        byte[] stream = SnapshotFuzzer.write(folders);

        assertThat(read(stream, spool)).isEqualTo(folders);
        for (int bit = 0; bit < stream.length * 8; bit++) {
            byte[] flipped = stream.clone();
            flipped[bit / 8] ^= (byte) (1 << (bit % 8));
            assertRefused(flipped, "refused");
            assertRefused(Arrays.copyOf(stream, bit / 8), "cut short");
        }
        assertRefused(Arrays.copyOf(stream, stream.length + 1), "digest");
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", "../a", "a/../../b", "/etc/passwd", "", "a//b", "a/", "./a"})
    void aPathOutsideItsFolderIsRefused(String path) throws IOException {
        assertRefused(forged(1, path, FOLDER), "not a path inside");
    }

    @Test
    void soIsAllThatCouldNotBeLaidOutAsItSays() throws IOException {
        assertThat(read(forged(2, "a", FOLDER, "a/b", FILE, 0L), spool)
                        .files()
                        .workspace()
                        .entries())
                .hasSize(2);

        assertRefused(forged(3, "a", LINK, "/tmp", "a.b", FOLDER, "a/b/c", FILE, 0L), "below");
        assertRefused(forged(2, "a", FILE, 0L, "a/b", FOLDER), "below");
        assertRefused(forged(2, "a", FOLDER, "a", LINK, "/tmp"), "twice");
        assertRefused(forged(1, "a", 0104755, 0L), "not a plain");
        assertRefused(forged(1, "a", 020644), "not a plain");
        assertRefused(forged(1, "a", LINK, ""), "target");
        assertRefused(forged(1, "a\0b", FOLDER), "not text");
        assertRefused(forged(1, "a\ud800", FOLDER), "not text");
        assertRefused(forged(1, "é".repeat(200), FOLDER), "not a path");
    }

    @Test
    void soAreHugeSizesAndCounts() throws IOException {
        assertRefused(forged(1, "a", FILE, Long.MAX_VALUE), "cap");
        assertRefused(forged(1, "a", FILE, -1L), "cap");
        assertRefused(forged(Integer.MAX_VALUE), "entries");
        assertRefused(forged(-1), "entries");
    }

    private void assertRefused(byte[] stream, String saying) {
        assertThatIOException().isThrownBy(() -> read(stream, spool)).withMessageContaining(saying);
    }

    /** Returns a snapshot with a true digest, whose workspace is these numbers and texts. */
    private static byte[] forged(Object... fields) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(body);
        out.writeBoolean(false);
        for (Object field : fields) {
            if (field instanceof String text) {
                out.writeUTF(text);
            } else if (field instanceof Integer number) {
                out.writeInt(number);
            } else {
                out.writeLong((Long) field);
            }
        }
        return sealed(body.toByteArray());
    }
}
