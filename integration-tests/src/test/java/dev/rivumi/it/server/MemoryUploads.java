package dev.rivumi.it.server;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Uploads;
import dev.rivumi.run.Runs;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Uploads whose round trips a test can count, and which it can make fail or forget. */
final class MemoryUploads implements Uploads {
    final Map<String, Map<Digest, Content>> byOwner = new ConcurrentHashMap<>();
    /** How many contents each call added. */
    final List<Integer> batches = new CopyOnWriteArrayList<>();

    final AtomicInteger lookups = new AtomicInteger();
    volatile Runnable afterAdding = () -> {};

    @Override
    public Map<Digest, Content> find(String owner, Collection<Digest> digests) {
        lookups.incrementAndGet();
        Map<Digest, Content> kept = byOwner.getOrDefault(owner, Map.of());
        return digests.stream().filter(kept::containsKey).collect(Collectors.toMap(digest -> digest, kept::get));
    }

    @Override
    public void add(String owner, Collection<Content> contents) {
        batches.add(contents.size());
        Map<Digest, Content> kept = byOwner.computeIfAbsent(owner, absent -> new ConcurrentHashMap<>());
        contents.forEach(content -> kept.put(content.digest(), content));
        afterAdding.run();
    }

    /** Returns the runs with these as their uploads. */
    Runs behind(Runs runs) {
        return (Runs) Proxy.newProxyInstance(
                Runs.class.getClassLoader(), new Class<?>[] {Runs.class}, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("uploads") ? Optional.of(this) : method.invoke(runs, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
