package dev.rivumi.git.load;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.load.PolicyTally.Candidate;
import dev.rivumi.git.speed.RecentlyUsed;
import dev.rivumi.git.speed.RecentlyUsed.Bounds;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** Remembers what the last load of each source read, so that the next reads only what changed. Thread-safe. */
final class ReadCache {
    /** Has room for a request at the default limits. */
    static final ReadCache SHARED =
            new ReadCache(new Bounds(256, 250_000, 4L << 30, Duration.ofHours(1)), System::nanoTime);

    /**
     * A file as it was read.
     *
     * @param version equal for as long as the file is the same: its {@link FileStatus}, or its blob's id
     * @param credential whether it is plainly one
     */
    record CachedFile(Object version, Entry entry, boolean credential) {}

    private final Bounds bounds;
    private final RecentlyUsed<Object, Map<String, CachedFile>> loads;

    ReadCache(Bounds bounds, LongSupplier nanoTime) {
        this.bounds = bounds;
        this.loads = new RecentlyUsed<>(bounds, nanoTime);
    }

    /** Returns the source's files by path, in a concurrent map that the caller brings up to date. */
    Map<String, CachedFile> recall(Object source) {
        return loads.find(source).orElseGet(ConcurrentHashMap::new);
    }

    /** Keeps a map from {@link #recall}, less the files that the load did not find, given the bytes that it added. */
    synchronized void remember(
            Object source, Map<String, CachedFile> files, List<? extends Candidate> found, long bytesRead) {
        if (files.size() > found.size()) {
            files.keySet().retainAll(found.stream().map(Candidate::path).collect(Collectors.toSet()));
        }
        // Replaced files count too, since they hold their space for as long as their neighbours do.
        long bytes = Math.max(found.stream().mapToLong(Candidate::size).sum(), bytesRead + loads.remove(source));
        if (files.size() <= bounds.files() && bytes <= bounds.bytes()) {
            loads.put(source, files, files.size(), bytes);
        }
    }
}
