package dev.rivumi.runtime.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Any bytes are refused, or are a snapshot that stays inside its folders and survives being written again. */
public final class SnapshotFuzzer {
    private SnapshotFuzzer() {}

    public static void fuzzerTestOneInput(byte[] body) throws IOException {
        try (Spool spool = Spool.untilClosed()) {
            SnapshotFolders folders;
            try {
                folders = read(sealed(body), spool);
            } catch (IOException refused) {
                return;
            }
            for (Tree tree :
                    List.of(folders.files().workspace(), folders.files().home())) {
                tree.entries().forEach(entry -> assertInside(entry.path(), tree));
            }
            assertThat(read(write(folders), spool)).isEqualTo(folders);
        }
    }

    /** Adds the magic number and a true digest, as whoever forges a snapshot would. */
    static byte[] sealed(byte[] body) {
        byte[] signed = ByteBuffer.allocate(Long.BYTES + body.length)
                .putLong(SnapshotWriter.MAGIC)
                .put(body)
                .array();
        return ByteBuffer.allocate(signed.length + Digest.BYTES)
                .put(signed)
                .put(Digest.of(signed).bytes())
                .array();
    }

    static SnapshotFolders read(byte[] stream, Spool spool) throws IOException {
        return SnapshotReader.read(new ByteArrayInputStream(stream), spool, 1 << 20);
    }

    static byte[] write(SnapshotFolders folders) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        SnapshotWriter.write(folders, out);
        return out.toByteArray();
    }

    private static void assertInside(String path, Tree tree) {
        assertThat("/" + path + "/").doesNotContain("//", "/./", "/../", "\0");
        for (String above = Entry.parentOf(path); !above.isEmpty(); above = Entry.parentOf(above)) {
            assertThat(tree.find(above).filter(entry -> !entry.isFolder())).isEmpty();
        }
    }
}
