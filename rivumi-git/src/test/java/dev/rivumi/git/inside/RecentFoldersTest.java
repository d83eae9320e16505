package dev.rivumi.git.inside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RecentFoldersTest {
    private static final Digest ANY = Tree.EMPTY.digest();

    private final AtomicLong now = new AtomicLong();
    private final RecentFolders recent = new RecentFolders(now::get);

    @Test
    void theLeastRecentlyUsedGoesFirst() {
        for (int i = 0; i < RecentFolders.MAX_FOLDERS; i++) {
            add(i, 1, 1);
        }
        recent.find(key(0));
        add(-1, 1, 1);

        assertThat(recent.find(key(0))).isPresent();
        assertThat(recent.find(key(1))).isEmpty();
    }

    @Test
    void filesAndBytesAreBoundedButTheNewestStays() {
        add(1, 1, 1);
        add(2, (int) RecentFolders.MAX_FILES, 1);
        assertThat(recent.find(key(1))).isEmpty();

        add(3, 0, RecentFolders.MAX_BYTES + 1);
        assertThat(recent.find(key(2))).isEmpty();
        assertThat(recent.find(key(3))).isPresent();
    }

    @Test
    void anIdleFolderGoes() {
        add(1, 1, 1);
        add(2, 1, 1);
        now.addAndGet(RecentFolders.MAX_IDLE.toNanos());
        recent.find(key(2));
        now.incrementAndGet();

        assertThat(recent.find(key(2))).isPresent();
        assertThat(recent.of("owner")).hasSize(1);
    }

    private void add(int number, int files, long bytes) {
        Content pack = new Content(ANY, bytes) {
            @Override
            public InputStream open() {
                throw new AssertionError("Keeping a folder reads nothing.");
            }
        };
        recent.add(key(number), new GitFolder(Workspace.tree(Entry.file("pack", false, pack)), ANY, Map.of()), files);
    }

    private static RecentFolders.Key key(int number) {
        return new RecentFolders.Key("owner", new Digest(number, 0, 0, 0), ANY, List.of());
    }
}
