package dev.rivumi.git.speed;

import java.io.IOException;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Remembers costly values within bounds. It forgets the least recently used first, what has been idle at the next call,
 * and everything if the heap runs short. The newest value stays whatever its size. Thread-safe.
 */
public final class RecentlyUsed<K, V> {
    /** The most values, the most files and bytes that they may refer to together, and how long one may go unused. */
    public record Bounds(int values, long files, long bytes, Duration idle) {}

    @FunctionalInterface
    public interface Computation<V> {
        V compute() throws IOException;
    }

    private record Kept<V>(SoftReference<V> value, long files, long bytes, long usedAt) {}

    private final Bounds bounds;
    private final LongSupplier nanoTime;
    private final Map<K, Kept<V>> oldestFirst = new LinkedHashMap<>();

    public RecentlyUsed(int maxValues) {
        this(new Bounds(maxValues, 0, 0, ChronoUnit.FOREVER.getDuration()), System::nanoTime);
    }

    public RecentlyUsed(Bounds bounds, LongSupplier nanoTime) {
        this.bounds = bounds;
        this.nanoTime = nanoTime;
    }

    public V findOrCompute(K key, Computation<V> computation) throws IOException {
        V value = find(key).orElse(null);
        if (value == null) {
            value = computation.compute();
            put(key, value, 0, 0);
        }
        return value;
    }

    public synchronized Optional<V> find(K key) {
        long now = nanoTime.getAsLong();
        long maxIdle = TimeUnit.NANOSECONDS.convert(bounds.idle());
        oldestFirst
                .values()
                .removeIf(kept -> now - kept.usedAt() > maxIdle || kept.value().refersTo(null));
        Kept<V> found = oldestFirst.remove(key);
        if (found == null) {
            return Optional.empty();
        }
        oldestFirst.put(key, new Kept<>(found.value(), found.files(), found.bytes(), now));
        return Optional.ofNullable(found.value().get());
    }

    public synchronized List<V> newestFirst(Predicate<K> wanted) {
        List<V> values = new ArrayList<>();
        oldestFirst.forEach((key, kept) -> {
            V value = wanted.test(key) ? kept.value().get() : null;
            if (value != null) {
                values.add(0, value);
            }
        });
        return values;
    }

    public synchronized void put(K key, V value, long files, long bytes) {
        remove(key);
        oldestFirst.put(key, new Kept<>(new SoftReference<>(value), files, bytes, nanoTime.getAsLong()));
        while (oldestFirst.size() > 1 && isOverfull()) {
            remove(oldestFirst.keySet().iterator().next());
        }
    }

    /** Returns the bytes that the value was counted as, or 0 if there was none. */
    public synchronized long remove(K key) {
        Kept<V> removed = oldestFirst.remove(key);
        return removed == null ? 0 : removed.bytes();
    }

    private boolean isOverfull() {
        return oldestFirst.size() > bounds.values()
                || oldestFirst.values().stream().mapToLong(Kept::files).sum() > bounds.files()
                || oldestFirst.values().stream().mapToLong(Kept::bytes).sum() > bounds.bytes();
    }
}
