package dev.rivumi.git.inside;

import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The last few answers of a costly function, for as long as the heap has room for them. Thread-safe. */
final class RecentAnswers<K, V> {
    @FunctionalInterface
    interface Answer<V> {
        V compute() throws IOException;
    }

    private final int capacity;
    private final Map<K, SoftReference<V>> answers = new LinkedHashMap<>(16, 0.75f, true);

    RecentAnswers(int capacity) {
        this.capacity = capacity;
    }

    V get(K key, Answer<V> answer) throws IOException {
        V value = find(key);
        if (value == null) {
            value = answer.compute();
            keep(key, value);
        }
        return value;
    }

    private synchronized @Nullable V find(K key) {
        SoftReference<V> known = answers.get(key);
        return known == null ? null : known.get();
    }

    private synchronized void keep(K key, V value) {
        answers.put(key, new SoftReference<>(value));
        if (answers.size() > capacity) {
            answers.remove(answers.keySet().iterator().next());
        }
    }
}
