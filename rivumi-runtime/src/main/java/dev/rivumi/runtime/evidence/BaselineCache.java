package dev.rivumi.runtime.evidence;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.runtime.Service;
import dev.rivumi.runtime.threads.AwakeClock;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The baselines that one host has run to their end. Those unused for longest make room. Thread-safe. */
public final class BaselineCache {
    private static final long MAX_BYTES = 32 << 20;
    private static final long BYTES_OF_AN_ENTRY = 200;

    /** The key cannot show what the host's own tools and the mounts hold. */
    private static final Duration MAX_AGE = Duration.ofHours(1);

    /** What decides a baseline. The trees are the request's files, its history and the set-up's output. */
    public record Key(
            String owner, String environment, List<Service> services, List<Digest> trees, List<List<String>> checks) {}

    /** A baseline, and the digest of the image that it ran in. */
    public record Cached(TreeEvidence checked, Optional<String> image, Deadline expiry, long bytes) {
        /** Returns whether it holds for sandboxes of this image. */
        public boolean isOf(Optional<String> current) {
            return image.equals(current);
        }
    }

    private final Map<Key, Cached> kept = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    public synchronized Optional<Cached> find(Key key) {
        return Optional.ofNullable(kept.get(key)).filter(found -> !found.expiry.passed());
    }

    /** Forgets what the key held, and keeps this trial unless it is incomplete. */
    public synchronized void replace(Key key, TreeEvidence checked, Optional<String> image) {
        Optional.ofNullable(kept.remove(key)).ifPresent(old -> bytes -= old.bytes);
        long size = checked.checks().stream().mapToLong(BaselineCache::bytesOf).sum();
        if (checked.wasCutShort() || size > MAX_BYTES) {
            return;
        }
        kept.put(key, new Cached(checked, image, AwakeClock.deadlineAfter(MAX_AGE), size));
        bytes += size;
        for (Iterator<Cached> oldest = kept.values().iterator(); bytes > MAX_BYTES; oldest.remove()) {
            bytes -= oldest.next().bytes;
        }
    }

    private static long bytesOf(CheckEvidence check) {
        long tests = check.report().outcomes().keySet().stream()
                .mapToLong(test -> BYTES_OF_AN_ENTRY + test.name().length())
                .sum();
        return 10 * BYTES_OF_AN_ENTRY + 2L * check.output().length() + tests;
    }
}
