package dev.rivumi.runtime.sql;

import dev.rivumi.core.internal.Interrupts;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** PostgreSQL, through the application's pool. A connection is held for one transaction only. */
public final class PostgresDatabase implements Database {
    private static final int NETWORK_TIMEOUT_MILLIS = 30_000;

    /** The idle limit frees the row locks of a host that was paused in the middle of a transaction. */
    private static final String BEGIN = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
            + " SET LOCAL lock_timeout = '10s'; SET LOCAL statement_timeout = '25s';"
            + " SET LOCAL idle_in_transaction_session_timeout = '5s'";

    private final DataSource source;

    /** @throws IllegalArgumentException if the source is another engine's */
    public PostgresDatabase(DataSource source) {
        this.source = source;
        String product = use(true, connection -> connection.getMetaData().getDatabaseProductName());
        if (!product.equals("PostgreSQL")) {
            throw new IllegalArgumentException("The DataSource is for " + product
                    + ". Give one for PostgreSQL, or name a state folder to use the embedded SQLite.");
        }
    }

    @Override
    public <T> T read(Work<T> work) {
        return use(true, connection -> work.run(sqlOn(connection)));
    }

    @Override
    public <T> T write(Work<T> work) {
        return use(false, connection -> {
            try (Statement statement = connection.createStatement()) {
                statement.execute(BEGIN);
            }
            T result = work.run(sqlOn(connection));
            connection.commit();
            return result;
        });
    }

    /** A dump gives the table a new number, a template a new database, and a copy of the files a new server. */
    @Override
    public String place() {
        String query = "SELECT concat_ws(' ', 'rivumi_store'::regclass::oid, current_database(),"
                + " extract(epoch FROM pg_postmaster_start_time())) AS place";
        return read(sql -> sql.first(query, row -> row.text("place"))).orElseThrow();
    }

    /** The pool is the application's to close. */
    @Override
    public void close() {}

    /** The driver keeps statements itself. */
    private static Sql sqlOn(Connection connection) {
        return new Sql(new StatementCache(connection, 0), SqlDialect.POSTGRESQL);
    }

    private <T> T use(boolean autoCommit, Use<T> use) {
        return Interrupts.despite(() -> {
            try (Connection connection = connect();
                    Borrowed borrowed =
                            new Borrowed(connection, connection.getAutoCommit(), connection.getNetworkTimeout())) {
                connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
                connection.setAutoCommit(autoCommit);
                return use.on(borrowed.connection());
            } catch (SQLException | IOException e) {
                throw Thread.currentThread().isInterrupted()
                        ? DatabaseException.interrupted()
                        : new DatabaseException(e);
            }
        });
    }

    /** A pool that cannot start throws an unchecked exception, whose causes may quote its URL. */
    private Connection connect() throws SQLException {
        try {
            return source.getConnection();
        } catch (RuntimeException e) {
            throw new DatabaseException(e);
        }
    }

    private interface Use<T> {
        T on(Connection connection) throws SQLException, IOException;
    }

    /** Leaves a connection as it was found, with nothing uncommitted. */
    private record Borrowed(Connection connection, boolean autoCommit, int networkTimeout) implements AutoCloseable {
        @Override
        public void close() throws SQLException {
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
            connection.setAutoCommit(autoCommit);
            connection.setNetworkTimeout(Runnable::run, networkTimeout);
        }
    }
}
