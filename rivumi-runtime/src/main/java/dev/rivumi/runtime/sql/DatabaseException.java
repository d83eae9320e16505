package dev.rivumi.runtime.sql;

/** The database is down, locked, full or otherwise not answering. It may work again later. */
public final class DatabaseException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    DatabaseException(String message) {
        super(message);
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
    }
}
