package dev.rivumi.runtime.store;

import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.SqliteDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folders of stores that last only as long as their host. */
public final class TemporaryStores {
    private static final Logger LOG = LoggerFactory.getLogger(TemporaryStores.class);
    private static final String PREFIX = "rivumi-store-";

    /** A folder without tables may be one that a host is setting up. */
    private static final Duration SET_UP_TIME = Duration.ofMinutes(10);

    private TemporaryStores() {}

    static Path create() {
        Path parent = Path.of(System.getProperty("java.io.tmpdir"));
        try {
            return Files.createTempDirectory(parent, PREFIX);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot make a temporary store in " + parent + ". Name a state folder, or set java.io.tmpdir.", e);
        }
    }

    /**
     * Removes this user's temporary stores whose host was killed.
     *
     * @param reap destroys a store's sandboxes and says whether none is left; otherwise the store stays
     */
    public static void sweep(Predicate<Store> reap) {
        Path own = create();
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(own.getParent(), PREFIX + "*")) {
            for (Path folder : folders) {
                try {
                    if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                            && Files.getOwner(folder).equals(Files.getOwner(own))
                            && isDone(folder, reap)) {
                        delete(folder);
                    }
                } catch (IOException | RuntimeException e) {
                    LOG.debug("Left {} for a later sweep: {}", folder, e.toString());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            delete(own);
        }
    }

    static void delete(Path folder) {
        try (Stream<Path> entries = Files.walk(folder)) {
            for (Path entry : entries.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(entry);
            }
        } catch (IOException | UncheckedIOException e) {
            if (Files.exists(folder)) {
                LOG.warn("Cannot remove the temporary store {}: {}", folder, e.toString());
            }
        }
    }

    private static boolean isDone(Path folder, Predicate<Store> reap) throws IOException {
        Path file = folder.resolve(Store.FILE);
        boolean old = Files.getLastModifiedTime(folder)
                .toInstant()
                .isBefore(Instant.now().minus(SET_UP_TIME));
        Optional<SqliteDatabase> unused = SqliteDatabase.openIfUnused(file);
        if (unused.isEmpty()) {
            return old && Files.notExists(file);
        }
        try (Database database = unused.get()) {
            return database.read(Schema::exists) ? reap.test(Store.open(database)) : old;
        }
    }
}
