package dev.rivumi.runtime.content;

import java.lang.ref.SoftReference;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A cache of what was made of owners' blobs, bounded by weight. It yields to a heap that runs short. Thread-safe. */
final class BlobCache<V> {
    private record Key(String owner, BlobAddress address) {}

    private record Weighed<V>(SoftReference<V> value, long weight) {}

    private final Map<Key, Weighed<V>> oldestFirst = new LinkedHashMap<>(16, 0.75f, true);
    private final long maxWeight;
    private long weight;

    BlobCache(long maxWeight) {
        this.maxWeight = maxWeight;
    }

    synchronized Optional<V> find(String owner, BlobAddress address) {
        return Optional.ofNullable(oldestFirst.get(new Key(owner, address)))
                .map(found -> found.value().get());
    }

    synchronized void put(String owner, BlobAddress address, V value, long itsWeight) {
        if (itsWeight > maxWeight) {
            return;
        }
        Weighed<V> replaced =
                oldestFirst.put(new Key(owner, address), new Weighed<>(new SoftReference<>(value), itsWeight));
        weight += itsWeight - (replaced == null ? 0 : replaced.weight());
        for (Iterator<Weighed<V>> oldest = oldestFirst.values().iterator(); weight > maxWeight; oldest.remove()) {
            weight -= oldest.next().weight();
        }
    }
}
