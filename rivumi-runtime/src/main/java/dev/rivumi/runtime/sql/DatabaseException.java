package dev.rivumi.runtime.sql;

import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** The database is down, locked, full or otherwise not answering. It may work again later. */
public final class DatabaseException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean outage;

    DatabaseException(String message) {
        super(message);
        outage = true;
    }

    /**
     * Keeps only the first line of the cause: PostgreSQL quotes the values of a failed statement in later ones. It ends
     * at a JDBC URL, which may hold a password.
     */
    DatabaseException(Exception cause) {
        super("The store is not available: "
                + String.valueOf(cause.getMessage())
                        .lines()
                        .findFirst()
                        .orElse("")
                        .replaceFirst("jdbc:.*", "its JDBC URL.")
                + " Check that the database is up and unlocked and has space, then try again.");
        outage = driversFailure(cause) instanceof SQLException failure && isOutage(failure);
    }

    static DatabaseException interrupted() {
        return new DatabaseException("This thread was interrupted while it waited for the store.");
    }

    /** Returns whether the database was out of reach or locked. Otherwise it refused, as it does with a full disk. */
    public boolean isOutage() {
        return outage;
    }

    static boolean isSqlite(Exception failure, SQLiteErrorCode code) {
        // The higher bits hold the extended code.
        return driversFailure(failure) instanceof SQLiteException sqlite && (sqlite.getErrorCode() & 0xff) == code.code;
    }

    /** A stream into a transaction can only throw an IOException, which then holds the driver's own. */
    private static Throwable driversFailure(Exception failure) {
        return failure instanceof SQLException ? failure : Objects.requireNonNullElse(failure.getCause(), failure);
    }

    private static boolean isOutage(SQLException failure) {
        if (failure instanceof SQLiteException) {
            return isSqlite(failure, SQLiteErrorCode.SQLITE_BUSY);
        }
        // A pool's own failures have no state. The rest are of the connection, a shutdown, a lock or a failover.
        String state = failure.getSQLState();
        return state == null
                || Stream.of("08", "57P", "53300", "55P03", "25", "40").anyMatch(state::startsWith);
    }
}
