package dev.rivumi.git.inside;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Tree;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/** The git folders that were last asked for. What has gone unused is dropped at the next call. Thread-safe. */
final class RecentFolders {
    static final int MAX_FOLDERS = 64;
    static final long MAX_FILES = 250_000;
    static final long MAX_BYTES = 4L << 30;
    static final Duration MAX_IDLE = Duration.ofMinutes(30);

    /** All that a folder is made from. */
    record Key(String owner, Digest files, Digest repository, List<String> intentToAdd) {}

    private record Kept(GitFolder folder, long files, long bytes, long usedAt) {}

    private final LongSupplier nanoTime;

    /** The least recently used comes first. */
    private final Map<Key, Kept> kept = new LinkedHashMap<>();

    RecentFolders(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    synchronized Optional<Tree> find(Key key) {
        long now = nanoTime.getAsLong();
        kept.values().removeIf(old -> now - old.usedAt() > MAX_IDLE.toNanos());
        Kept found = kept.remove(key);
        if (found == null) {
            return Optional.empty();
        }
        kept.put(key, new Kept(found.folder(), found.files(), found.bytes(), now));
        return Optional.of(found.folder().entries());
    }

    /** Returns an owner's folders, the newest first. */
    synchronized List<GitFolder> of(String owner) {
        List<GitFolder> folders = new ArrayList<>();
        kept.forEach((key, value) -> {
            if (key.owner().equals(owner)) {
                folders.add(value.folder());
            }
        });
        Collections.reverse(folders);
        return folders;
    }

    /** Keeps a folder, and as many of the others as the bounds allow. */
    synchronized void add(Key key, GitFolder folder, int files) {
        kept.put(key, new Kept(folder, files, folder.entries().totalBytes(), nanoTime.getAsLong()));
        while (kept.size() > 1 && isOverfull()) {
            kept.remove(kept.keySet().iterator().next());
        }
    }

    private boolean isOverfull() {
        return kept.size() > MAX_FOLDERS
                || kept.values().stream().mapToLong(Kept::files).sum() > MAX_FILES
                || kept.values().stream().mapToLong(Kept::bytes).sum() > MAX_BYTES;
    }
}
