package dev.rivumi.gateway.transcript;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The providers' latest keys. A call that is refused fetches none, and may still quote one. */
final class KnownKeys {
    private static final int MAX_USED = 64;

    private final Set<String> used = new LinkedHashSet<>();
    private final List<Supplier<String>> unasked;
    private final List<String> first = new ArrayList<>();

    KnownKeys(List<Supplier<String>> suppliers) {
        unasked = new ArrayList<>(suppliers);
    }

    /** Any thread may call it. */
    synchronized void add(String key) {
        used.remove(key);
        used.add(key);
        if (used.size() > MAX_USED) {
            used.remove(used.iterator().next());
        }
    }

    /** For one thread. Each supplier is asked once, so that no run can keep the operator's key store busy. */
    Set<String> all() {
        while (!unasked.isEmpty()) {
            try {
                first.add(unasked.remove(0).get());
            } catch (IllegalArgumentException unavailable) {
                // It becomes known with the first call that uses it.
            }
        }
        Set<String> secrets = new LinkedHashSet<>(first);
        synchronized (this) {
            secrets.addAll(used);
        }
        return secrets;
    }
}
