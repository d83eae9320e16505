package dev.rivumi.runtime.sql;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteJDBCLoader;

/**
 * Loads SQLite's native library, and leaves no copy of it behind. The driver unpacks one for each JVM and deletes it
 * only at an orderly exit, although a loaded library needs no file.
 */
final class SqliteNativeLibrary {
    private static final String FOLDER_PROPERTY = "org.sqlite.tmpdir";
    private static final String PREFIX = "rivumi-sqlite-";

    /** A younger folder may be one from which another JVM is about to load. */
    private static final Duration LOADING_TIME = Duration.ofMinutes(1);

    private static boolean loaded;

    private SqliteNativeLibrary() {}

    @SuppressWarnings("LockOnNonEnclosingClassLiteral") // see below
    static void load() {
        // The driver's own lock, so that no other user of it sees the property while it is borrowed.
        synchronized (SQLiteJDBCLoader.class) {
            if (loaded) {
                return;
            }
            String given = System.getProperty(FOLDER_PROPERTY);
            Path parent = Path.of(given != null ? given : System.getProperty("java.io.tmpdir"));
            sweep(parent.toFile());
            try {
                loadThrough(Files.createTempDirectory(parent, PREFIX), given);
            } catch (Exception e) {
                throw new DatabaseException("SQLite's library cannot be loaded from " + parent + " (" + e + "). Set "
                        + FOLDER_PROPERTY + " to a folder that has room, and from which programs may run.");
            }
            loaded = true;
        }
    }

    private static void loadThrough(Path folder, @Nullable String given) throws Exception {
        System.setProperty(FOLDER_PROPERTY, folder.toString());
        try {
            SQLiteJDBCLoader.initialize();
        } finally {
            if (given == null) {
                System.clearProperty(FOLDER_PROPERTY);
            } else {
                System.setProperty(FOLDER_PROPERTY, given);
            }
            deleteIfPossible(folder.toFile());
        }
    }

    /** Removes what a JVM that was killed while loading left, and what Windows would not delete while it was in use. */
    private static void sweep(File parent) {
        long youngest = System.currentTimeMillis() - LOADING_TIME.toMillis();
        for (File folder : Objects.requireNonNullElse(parent.listFiles(), new File[0])) {
            if (folder.getName().startsWith(PREFIX)
                    && !Files.isSymbolicLink(folder.toPath())
                    && folder.lastModified() < youngest) {
                deleteIfPossible(folder);
            }
        }
    }

    private static void deleteIfPossible(File folder) {
        File[] files = folder.listFiles((unused, name) -> name.contains("sqlitejdbc"));
        for (File file : Objects.requireNonNullElse(files, new File[0])) {
            file.delete();
        }
        folder.delete();
    }
}
