package dev.rivumi.runtime.store;

import com.zaxxer.hikari.HikariDataSource;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.content.ContentLimits;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.PostgresDatabase;
import dev.rivumi.runtime.sql.SqliteDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** An empty database of either engine, with a way in behind the store's back. */
public final class TestDatabase implements AutoCloseable {
    public static final List<String> TABLES = List.of(
            "hosts",
            "owners",
            "runs",
            "labels",
            "payloads",
            "events",
            "transcripts",
            "transcript_pieces",
            "capabilities",
            "sandboxes",
            "sandbox_keys",
            "store",
            "blobs",
            "blob_parts",
            "holds",
            "content_owners",
            "setup_outputs");

    private final Path folder;
    private final HikariDataSource pool;

    private TestDatabase(Path folder, HikariDataSource pool) {
        this.folder = folder;
        this.pool = pool;
    }

    public static TestDatabase sqlite(Path folder) {
        return new TestDatabase(folder, null);
    }

    /** A new schema on the server that {@code scripts/test postgres} started. */
    public static TestDatabase postgres() throws SQLException {
        String url = Objects.requireNonNull(System.getenv("RIVUMI_TEST_JDBC"), "Run scripts/test postgres.");
        String schema = "t" + UUID.randomUUID().toString().replace("-", "");
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url + "&currentSchema=" + schema);
        pool.setMinimumIdle(0);
        // The settings of an application's pool must not matter.
        pool.setAutoCommit(false);
        pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
        TestDatabase database = new TestDatabase(null, pool);
        database.execute("CREATE SCHEMA " + schema);
        return database;
    }

    /** Opens, in another JVM, the database that has the given {@link #location()}. */
    static TestDatabase at(String location) {
        if (!location.startsWith("jdbc:")) {
            return sqlite(Path.of(location));
        }
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(location);
        return new TestDatabase(null, pool);
    }

    String location() {
        return pool != null ? pool.getJdbcUrl() : folder.toString();
    }

    Database raw() {
        return pool != null ? new PostgresDatabase(pool) : SqliteDatabase.open(folder.resolve(Store.FILE), false);
    }

    public Store open() {
        return open(ContentLimits.DEFAULTS);
    }

    public Store open(ContentLimits limits) {
        return pool != null ? Store.inPostgres(pool, limits) : Store.inFolder(folder, limits);
    }

    public Rivumi.Builder use(Rivumi.Builder host) {
        return pool != null ? host.dataSource(pool) : host.stateFolder(folder);
    }

    public HikariDataSource pool() {
        return pool;
    }

    public Connection connect() throws SQLException {
        return pool != null
                ? DriverManager.getConnection(pool.getJdbcUrl())
                : DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(Store.FILE) + "?busy_timeout=30000");
    }

    public void execute(String... statements) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String text : statements) {
                statement.execute(text);
            }
        }
    }

    /** Returns a copy, as a backup would make it: in the given folder, or in a new schema. */
    public TestDatabase copyTo(Path other) throws SQLException {
        if (pool == null) {
            execute("VACUUM INTO '" + other.resolve(Store.FILE) + "'");
            return sqlite(other);
        }
        TestDatabase copy = postgres();
        copy.open().close();
        copy.execute("DELETE FROM rivumi_store");
        String from = pool.getJdbcUrl().replaceFirst(".*currentSchema=", "");
        for (String table : TABLES) {
            copy.execute("INSERT INTO rivumi_%s OVERRIDING SYSTEM VALUE SELECT * FROM %s.rivumi_%1$s"
                    .formatted(table, from));
        }
        return copy;
    }

    /** Fills it with what the release of schema version 1 left. */
    public void loadFirstSchema() throws IOException, SQLException {
        try (InputStream dump = TestDatabase.class.getResourceAsStream("schema-1.sql")) {
            Stream<String> lines = new String(dump.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("--"));
            execute((pool == null
                            ? Stream.concat(Stream.of("PRAGMA journal_mode = WAL"), lines)
                            : lines.map(TestDatabase::forPostgres))
                    .toArray(String[]::new));
        }
    }

    private static String forPostgres(String statement) {
        return statement
                .replace("INTEGER PRIMARY KEY AUTOINCREMENT", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY")
                .replace(" BLOB ", " BYTEA ")
                .replaceAll(" x'(\\p{XDigit}+)'", " decode('$1', 'hex')");
    }

    String literal(String hex) {
        return pool != null ? "decode('" + hex + "', 'hex')" : "x'" + hex + "'";
    }

    void update(String statement) {
        try (Database database = raw()) {
            database.execute(sql -> sql.update(statement));
        }
    }

    /** Returns the value of a query that has one column and one row. */
    public long number(String query) {
        try (Database database = raw()) {
            return database.read(sql -> sql.number("SELECT (" + query + ") AS n"));
        }
    }

    /** Makes every write to the tables fail, as on a full disk, until the result is closed. */
    public AutoCloseable refuseWrites(String... tables) throws SQLException {
        List<String> create = new ArrayList<>();
        List<String> drop = new ArrayList<>();
        if (pool != null) {
            create.add("CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql"
                    + " AS 'BEGIN RAISE disk_full USING MESSAGE = ''disk is full''; END'");
            drop.add("DROP FUNCTION refuse CASCADE");
        }
        for (String table : tables) {
            for (String kind : List.of("INSERT", "UPDATE", "DELETE")) {
                String name = "refuse_" + table + kind;
                create.add("CREATE TRIGGER " + name + " BEFORE " + kind + " ON rivumi_" + table + " FOR EACH ROW "
                        + (pool != null
                                ? "EXECUTE FUNCTION refuse()"
                                : "BEGIN SELECT RAISE(ABORT, 'disk is full'); END"));
                if (pool == null) {
                    drop.add("DROP TRIGGER " + name);
                }
            }
        }
        execute(create.toArray(String[]::new));
        return () -> execute(drop.toArray(String[]::new));
    }

    /** Returns every row of a table as text. */
    public List<String> rows(String table) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery("SELECT * FROM rivumi_" + table)) {
            while (results.next()) {
                List<Object> values = new ArrayList<>();
                for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
                    Object value = results.getObject(i);
                    values.add(value instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : value);
                }
                rows.add(values.toString());
            }
        }
        return rows;
    }

    @Override
    public void close() {
        if (pool != null) {
            pool.close();
        }
    }
}
