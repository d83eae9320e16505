package dev.rivumi.runtime.sandboxes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.runtime.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells a store's sandboxes from those of a copy of it. A copy has the same id and records, and sees every host of the
 * original as dead. So each sandbox has an origin: the place of its store, the process that made it, and its latest
 * end. A store that was moved looks just like a copy, until that process or that time is gone. Thread-safe.
 */
final class StoreCopyGuard {
    private static final Pattern ORIGIN =
            Pattern.compile("(?<place>\\w+)\\.(?<machine>\\w+)\\.(?<pid>\\d{1,18})\\.(?<end>\\d{1,18})");

    /** For the time that a sandbox takes to start, and for clocks that differ. */
    private static final Duration MARGIN = Duration.ofMinutes(30);

    private static final String MACHINE = shorten(machine());

    private final Store store;
    private final Set<String> ownPlaces = ConcurrentHashMap.newKeySet();
    private volatile String place = "";

    StoreCopyGuard(Store store) {
        this.store = store;
        locateStore();
    }

    /** Learns where the store is now. A database that has restarted is in a new place. */
    void locateStore() {
        String now = shorten(store.place());
        ownPlaces.add(now);
        place = now;
    }

    /** Returns the origin of a sandbox that this host is about to create. It fits in a label. */
    String ofNew(Duration lifetime) {
        long end = Instant.now().plus(lifetime).plus(MARGIN).getEpochSecond();
        return place + "." + MACHINE + "." + ProcessHandle.current().pid() + "." + end;
    }

    /** Returns whether a sandbox whose host is dead to this store may be in use by a host of another copy. */
    boolean mayServeAnotherCopy(@Nullable String origin) {
        Matcher parts = ORIGIN.matcher(origin == null ? "" : origin);
        if (!parts.matches() || ownPlaces.contains(parts.group("place"))) {
            return false;
        }
        boolean makerIsGone = parts.group("machine").equals(MACHINE)
                && ProcessHandle.of(Long.parseLong(parts.group("pid"))).isEmpty();
        return !makerIsGone && Instant.now().getEpochSecond() < Long.parseLong(parts.group("end"));
    }

    /** Names the processes that can see each other by number. Where that cannot be known, this one stands alone. */
    private static String machine() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
                    + System.getProperty("user.name");
        } catch (IOException e) {
            return UUID.randomUUID().toString();
        }
    }

    private static String shorten(String name) {
        return Long.toHexString(UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).getLeastSignificantBits());
    }
}
