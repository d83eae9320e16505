package dev.rivumi.runtime.health;

import dev.rivumi.runtime.store.Store;
import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows whether the disks that a host writes to have room: that of its store, and that of its temporary files. */
final class DiskWatch {
    static final String STORE_IS_FULL =
            "The disk of the store's folder is full. Free some space, or use a larger disk.";

    private static final Logger LOG = LoggerFactory.getLogger(DiskWatch.class);

    /** More than the store's reserve, so that giving that up does not pass for room. */
    private static final long LEAST_FREE_BYTES = 3 << 19;

    private final Store store;
    private final Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    private volatile @Nullable String fault;

    DiskWatch(Store store) {
        this.store = store;
    }

    Optional<String> fault() {
        return Optional.ofNullable(fault);
    }

    /** Looks again. Called by one thread at a time. */
    void tend() {
        try {
            store.tendDisk(isStoreFull());
        } finally {
            if (isStoreFull()) {
                note(STORE_IS_FULL);
            } else if (isFull(temporary)) {
                note("The disk of java.io.tmpdir is full. Free some space, or name a folder on a larger disk.");
            } else {
                note(null);
            }
        }
    }

    private void note(@Nullable String found) {
        if (found != null && fault == null) {
            LOG.error("This host takes no runs until it has room. {}", found);
        } else if (found == null && fault != null) {
            LOG.info("The disk has room again, and this host takes runs.");
        }
        fault = found;
    }

    private boolean isStoreFull() {
        return store.folder().filter(DiskWatch::isFull).isPresent();
    }

    private static boolean isFull(Path folder) {
        File file = folder.toFile();
        return file.getTotalSpace() > 0 && file.getUsableSpace() < LEAST_FREE_BYTES;
    }
}
