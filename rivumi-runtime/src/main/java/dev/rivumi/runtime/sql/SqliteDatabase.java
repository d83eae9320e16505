package dev.rivumi.runtime.sql;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.core.internal.Interrupts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.sqlite.JDBC;
import org.sqlite.SQLiteErrorCode;

/** One SQLite file in WAL mode, with one writer and a few readers. Several processes may share it. */
public final class SqliteDatabase implements Database {
    private static final int BUSY_MILLIS = 5_000;
    private static final int READERS = 4;
    private static final int KEPT_STATEMENTS = 64;
    private static final int PAGES_PER_RECLAIM = 256;
    private static final int CHECKPOINT_BUSY_MILLIS = 100;

    /** Another host may have the file to itself while it {@linkplain #makeShrinkable rewrites} it. */
    private static final Duration MAX_WAIT_TO_OPEN = Duration.ofMinutes(10);

    private final Path file;
    private final boolean durable;
    private final SqliteDisk disk;
    private final String url;
    private final Properties settings = new Properties();
    private final Map<Connection, StatementCache> statements = new ConcurrentHashMap<>();
    private final Pool writers = new Pool(1);
    private final Pool readers;

    /** Its one connection is never replaced, so its shared lock shows {@link #openIfUnused} that this host lives. */
    private final Pool anchor = new Pool(1);

    private volatile boolean growthBounded;
    private volatile boolean closed;

    private SqliteDatabase(Path file, boolean durable, boolean exclusive) {
        SqliteNativeLibrary.load();
        this.file = file;
        this.durable = durable;
        disk = new SqliteDisk(file);
        url = "jdbc:sqlite:" + file.toUri().toASCIIString();
        readers = exclusive ? writers : new Pool(READERS);
        settings.setProperty("busy_timeout", Integer.toString(exclusive ? 0 : BUSY_MILLIS));
        settings.setProperty("locking_mode", exclusive ? "EXCLUSIVE" : "NORMAL");
        settings.setProperty("synchronous", durable ? "FULL" : "OFF");
        settings.setProperty("journal_size_limit", Integer.toString(64 << 20));
        // Wipes deleted rows from pages that stay in use. Free pages are cut off the file instead.
        settings.setProperty("secure_delete", "FAST");
        settings.setProperty("jdbc.get_generated_keys", "false");
    }

    /** Opens or creates a file. If it is durable, a commit survives a power cut and not only the process. */
    public static Database open(Path file, boolean durable) {
        SqliteDatabase database = new SqliteDatabase(file, durable, false);
        database.anchor.use(SqliteDatabase::enterWalMode);
        return database;
    }

    /** Opens an existing file that no process has open, and keeps all others out until it is closed. */
    public static Optional<SqliteDatabase> openIfUnused(Path file) {
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        SqliteDatabase database = new SqliteDatabase(file, true, true);
        try {
            database.writers.use(connection -> {
                execute(connection, "BEGIN EXCLUSIVE");
                execute(connection, "COMMIT");
                return true;
            });
            return Optional.of(database);
        } catch (DatabaseException inUse) {
            return Optional.empty();
        }
    }

    @Override
    public <T> T read(Work<T> work) {
        return readers.use(connection -> work.run(sqlOn(connection)));
    }

    @Override
    public <T> T write(Work<T> work) {
        return writers.use(connection -> transactEvenIfFull(connection, work));
    }

    @Override
    public void executeWithoutSync(Action action) {
        writers.use(connection -> {
            // After a failure the connection is closed, and this setting goes with it.
            execute(connection, "PRAGMA synchronous = " + (durable ? "NORMAL" : "OFF"));
            transactEvenIfFull(connection, sql -> {
                action.run(sql);
                return true;
            });
            execute(connection, "PRAGMA synchronous = " + settings.getProperty("synchronous"));
            return true;
        });
    }

    @Override
    public String place() {
        try {
            return file.toRealPath() + " "
                    + Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        } catch (IOException e) {
            throw new DatabaseException(e);
        }
    }

    @Override
    public void tendDisk(boolean nearlyFull) {
        if (nearlyFull) {
            writers.use(SqliteDatabase::emptyLog);
        } else {
            disk.keepReserve();
        }
    }

    /** Cuts free pages off the file, and empties the log, which still holds what was deleted. */
    @Override
    public void reclaimSpace() {
        while (!Thread.currentThread().isInterrupted() && writers.use(SqliteDatabase::reclaimSome)) {
            // SQLite keeps no queue of other processes' writers, so they need a gap.
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
        writers.use(SqliteDatabase::emptyLog);
    }

    /** Rewrites a file that was made without the means to shrink, all or nothing. It keeps all others out meanwhile. */
    public void makeShrinkable() {
        writers.use(connection -> {
            if (pragma(connection, "auto_vacuum") == 0) {
                execute(connection, "PRAGMA auto_vacuum = INCREMENTAL");
                execute(connection, "VACUUM");
            }
            return true;
        });
    }

    @Override
    public void close() {
        closed = true;
        readers.closeIdle();
        writers.closeIdle();
        anchor.closeIdle();
    }

    private <T> T transactEvenIfFull(Connection connection, Work<T> work) throws SQLException, IOException {
        try {
            return transact(connection, work);
        } catch (SQLException | IOException e) {
            if (!DatabaseException.isSqlite(e, SQLiteErrorCode.SQLITE_FULL)) {
                throw e;
            }
            rollBack(connection);
            disk.releaseReserve();
            emptyLog(connection);
            return transact(connection, work);
        }
    }

    private <T> T transact(Connection connection, Work<T> work) throws SQLException, IOException {
        execute(connection, "BEGIN IMMEDIATE");
        boundGrowth(connection);
        T result = work.run(sqlOn(connection));
        execute(connection, "COMMIT");
        return result;
    }

    private Sql sqlOn(Connection connection) {
        return new Sql(
                statements.computeIfAbsent(connection, open -> new StatementCache(open, KEPT_STATEMENTS)),
                SqlDialect.SQLITE);
    }

    private void discard(Connection connection) throws SQLException {
        statements.remove(connection);
        connection.close();
    }

    private void boundGrowth(Connection connection) throws SQLException {
        OptionalLong largest = disk.largestDatabaseBytes();
        if (largest.isPresent() || growthBounded) {
            long pages = largest.orElse(Long.MAX_VALUE) / pragma(connection, "page_size");
            execute(connection, "PRAGMA max_page_count = " + Math.max(1, Math.min(pages, Integer.MAX_VALUE)));
            growthBounded = largest.isPresent();
        }
    }

    private static void rollBack(Connection connection) throws SQLException {
        try {
            execute(connection, "ROLLBACK");
        } catch (SQLException e) {
            // SQLite has often done so by itself, and then reports this plain error.
            if (!DatabaseException.isSqlite(e, SQLiteErrorCode.SQLITE_ERROR)) {
                throw e;
            }
        }
    }

    private static boolean emptyLog(Connection connection) throws SQLException {
        // Writers wait while this waits for a reader, such as a backup. A later call tries again.
        execute(connection, "PRAGMA busy_timeout = " + CHECKPOINT_BUSY_MILLIS);
        execute(connection, "PRAGMA wal_checkpoint(TRUNCATE)");
        execute(connection, "PRAGMA busy_timeout = " + BUSY_MILLIS);
        return true;
    }

    /** Changing the journal mode ignores the busy timeout, which matters when hosts start together. */
    private static boolean enterWalMode(Connection connection) throws SQLException {
        Deadline deadline = Deadline.after(MAX_WAIT_TO_OPEN);
        while (true) {
            try {
                execute(connection, "PRAGMA page_size = 16384");
                if (pragma(connection, "page_count") == 0) {
                    execute(connection, "PRAGMA auto_vacuum = INCREMENTAL");
                }
                execute(connection, "PRAGMA journal_mode = WAL");
                execute(connection, "SELECT count(*) FROM sqlite_schema");
                return true;
            } catch (SQLException e) {
                if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code || deadline.passed()) {
                    throw e;
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
            }
        }
    }

    private static boolean reclaimSome(Connection connection) throws SQLException {
        if (pragma(connection, "auto_vacuum") == 0 || pragma(connection, "freelist_count") == 0) {
            return false;
        }
        try (Statement statement = connection.createStatement()) {
            // Unlike execute, this runs it to its end and not only for one page.
            statement.executeUpdate("PRAGMA incremental_vacuum(" + PAGES_PER_RECLAIM + ")");
        }
        return true;
    }

    private static long pragma(Connection connection, String name) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet value = statement.executeQuery("PRAGMA " + name)) {
            return value.next() ? value.getLong(1) : 0;
        }
    }

    private static void execute(Connection connection, String text) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(text);
        }
    }

    private interface Use<T> {
        T on(Connection connection) throws SQLException, IOException;
    }

    /** A connection on which anything failed is closed, which also rolls it back. */
    private final class Pool {
        private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();
        private final Semaphore turns;

        Pool(int size) {
            turns = new Semaphore(size, true);
        }

        <T> T use(Use<T> use) {
            awaitTurn();
            try {
                Connection connection = take();
                boolean reusable = false;
                try {
                    T result = use.on(connection);
                    reusable = true;
                    return result;
                } finally {
                    if (reusable) {
                        idle.push(connection);
                    } else {
                        discard(connection);
                    }
                }
            } catch (SQLException | IOException e) {
                throw new DatabaseException(e);
            } finally {
                turns.release();
                if (closed) {
                    closeIdle();
                }
            }
        }

        void closeIdle() {
            for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
                try {
                    discard(connection);
                } catch (SQLException e) {
                    throw new DatabaseException(e);
                }
            }
        }

        private Connection take() throws SQLException {
            if (closed) {
                throw new DatabaseException("The store is closed.");
            }
            Connection connection = idle.poll();
            return connection != null ? connection : JDBC.createConnection(url, settings);
        }

        private void awaitTurn() {
            boolean granted = Interrupts.despite(() -> {
                try {
                    return turns.tryAcquire(2L * BUSY_MILLIS, TimeUnit.MILLISECONDS);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw DatabaseException.interrupted();
                }
            });
            if (!granted) {
                throw new DatabaseException("The store is busy. Check that no other program locks it, then try again.");
            }
        }
    }
}
