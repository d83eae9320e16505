package dev.rivumi.git.load;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.load.PolicyTally.Candidate;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/**
 * Remembers what the last load of each source read, so that the next reads only what changed. It forgets the least
 * recently used first, and everything if the heap runs short. Thread-safe.
 */
final class ReadCache {
    /** Has room for a request at the default limits. */
    static final ReadCache SHARED = new ReadCache(250_000, 4L << 30, Duration.ofHours(1), System::nanoTime);

    private static final int MAX_SOURCES = 256;

    /**
     * A file as it was read.
     *
     * @param version equal for as long as the file is the same: its {@link FileStatus}, or its blob's id
     * @param credential whether it is plainly one
     */
    record CachedFile(Object version, Entry entry, boolean credential) {}

    /** The bytes include those of replaced files, which hold their space for as long as their neighbours do. */
    private record Load(SoftReference<Map<String, CachedFile>> files, int count, long bytes, long nanos) {}

    private final int maxFiles;
    private final long maxBytes;
    private final Duration maxIdle;
    private final LongSupplier nanoTime;
    private final Map<Object, Load> oldestFirst = new LinkedHashMap<>();

    ReadCache(int maxFiles, long maxBytes, Duration maxIdle, LongSupplier nanoTime) {
        this.maxFiles = maxFiles;
        this.maxBytes = maxBytes;
        this.maxIdle = maxIdle;
        this.nanoTime = nanoTime;
    }

    /** Returns the source's files by path, in a concurrent map that the caller brings up to date. */
    synchronized Map<String, CachedFile> recall(Object source) {
        forgetExcess();
        Load load = oldestFirst.get(source);
        Map<String, CachedFile> files = load == null ? null : load.files().get();
        return files == null ? new ConcurrentHashMap<>() : files;
    }

    /** Keeps a map from {@link #recall}, less the files that the load did not find, given the bytes that it added. */
    void remember(Object source, Map<String, CachedFile> files, List<? extends Candidate> found, long bytesRead) {
        if (files.size() > found.size()) {
            files.keySet().retainAll(found.stream().map(Candidate::path).collect(Collectors.toSet()));
        }
        keep(source, files, found.stream().mapToLong(Candidate::size).sum(), bytesRead);
    }

    private synchronized void keep(Object source, Map<String, CachedFile> files, long bytesFound, long bytesRead) {
        Load before = oldestFirst.remove(source);
        long bytes = Math.max(bytesFound, bytesRead + (before == null ? 0 : before.bytes()));
        if (files.size() <= maxFiles && bytes <= maxBytes) {
            oldestFirst.put(source, new Load(new SoftReference<>(files), files.size(), bytes, nanoTime.getAsLong()));
        }
        forgetExcess();
    }

    private void forgetExcess() {
        long now = nanoTime.getAsLong();
        oldestFirst
                .values()
                .removeIf(load ->
                        now - load.nanos() > maxIdle.toNanos() || load.files().refersTo(null));
        long files = oldestFirst.values().stream().mapToLong(Load::count).sum();
        long bytes = oldestFirst.values().stream().mapToLong(Load::bytes).sum();
        Iterator<Load> loads = oldestFirst.values().iterator();
        while (files > maxFiles || bytes > maxBytes || oldestFirst.size() > MAX_SOURCES) {
            Load oldest = loads.next();
            loads.remove();
            files -= oldest.count();
            bytes -= oldest.bytes();
        }
    }
}
