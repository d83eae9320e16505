package dev.rivumi.runtime.store;

import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.sql.PostgresDatabase;
import dev.rivumi.runtime.sql.SqliteDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * All that hosts share. Thread-safe. Whatever touches the database may throw {@link DatabaseException}. A transaction
 * that waits for locks takes them in one order: the store, a run, its capability, its owner.
 */
public final class Store implements AutoCloseable {
    static final String FILE = "rivumi.db";

    private final Database database;
    private final String id;
    private final @Nullable Path folder;
    private final boolean temporary;

    private Store(Database database, @Nullable Path folder, boolean temporary) {
        this.database = database;
        this.folder = folder;
        this.temporary = temporary;
        try {
            id = Schema.migrate(database);
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    public static Store inPostgres(DataSource source) {
        return open(new PostgresDatabase(source));
    }

    public static Store inFolder(Path folder) {
        Path file = privateFile(folder);
        // With no other process in the file, every host in it is dead, and its lease need not be waited out.
        SqliteDatabase.openIfUnused(file).ifPresent(Store::dropAllHosts);
        return new Store(SqliteDatabase.open(file, true), folder.toAbsolutePath(), false);
    }

    public static Store temporary() {
        Path folder = TemporaryStores.create();
        try {
            return new Store(SqliteDatabase.open(folder.resolve(FILE), false), folder, true);
        } catch (RuntimeException e) {
            TemporaryStores.delete(folder);
            throw e;
        }
    }

    static Store open(Database database) {
        return new Store(database, null, false);
    }

    /** Returns what tells this store's sandboxes from another application's. */
    public String id() {
        return id;
    }

    public boolean isTemporary() {
        return temporary;
    }

    /** Returns the folder that it lives in, if any. Files put beside it last as long as it does. */
    public Optional<Path> folder() {
        return Optional.ofNullable(folder);
    }

    public Submissions submissions() {
        return new Submissions(database);
    }

    public Claims claims() {
        return new Claims(database);
    }

    public Endings endings() {
        return new Endings(database);
    }

    public Lookups lookups() {
        return new Lookups(database);
    }

    public Events events() {
        return new Events(database);
    }

    public Capabilities capabilities() {
        return new Capabilities(database);
    }

    public Hosts hosts() {
        return new Hosts(database);
    }

    public SandboxRecords sandboxes() {
        return new SandboxRecords(database);
    }

    public Retention retention() {
        return new Retention(database);
    }

    /** Removes a temporary store, unless it still records a sandbox, which the next start must then destroy. */
    @Override
    public void close() {
        boolean remove;
        try (database) {
            remove = temporary && sandboxes().all().isEmpty();
        }
        if (remove && folder != null) {
            TemporaryStores.delete(folder);
        }
    }

    private static void dropAllHosts(Database exclusive) {
        try (exclusive) {
            if (exclusive.read(Schema::exists)) {
                Schema.migrate(exclusive);
                exclusive.execute(sql -> sql.update("DELETE FROM rivumi_hosts"));
            }
        }
    }

    /** The store holds callers' files, and SQLite gives its other files the permissions of this one. */
    private static Path privateFile(Path folder) {
        Path file = folder.toAbsolutePath().resolve(FILE);
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            if (folder.getFileSystem().supportedFileAttributeViews().contains("posix") && Files.notExists(file)) {
                createPrivately(file);
            }
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot keep state in " + folder + " (" + e + "). Name a folder that this user may write to.", e);
        }
    }

    private static void createPrivately(Path file) throws IOException {
        try {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } catch (IOException e) {
            // Another host may have started at the same moment.
            if (!Files.exists(file)) {
                throw e;
            }
        }
    }
}
