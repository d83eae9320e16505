package dev.rivumi.runtime.sql;

import java.io.IOException;
import java.sql.SQLException;

/** A database whose every wait is bounded. Thread-safe. Each method throws {@link DatabaseException} on failure. */
public interface Database extends AutoCloseable {
    /** Statements with a result. */
    @FunctionalInterface
    interface Work<T> {
        T run(Sql sql) throws SQLException, IOException;
    }

    /** Statements without a result. */
    @FunctionalInterface
    interface Action {
        void run(Sql sql) throws SQLException, IOException;
    }

    /** Runs queries, each of which sees what was committed before it, and waits for no writer. */
    <T> T read(Work<T> work);

    /** Runs one durable transaction. After a failure it may still have been committed, so callers repeat it safely. */
    <T> T write(Work<T> work);

    default void execute(Action action) {
        write(sql -> {
            action.run(sql);
            return true;
        });
    }

    /** As {@link #execute}, but a power cut may undo it until the next durable transaction. A killed process does not. */
    default void executeWithoutSync(Action action) {
        execute(action);
    }

    /** Returns a text that differs between this database and every copy of it. It may change when a server restarts. */
    String place();

    /** Frees what room it can on a disk that is nearly full, or sets some aside on one that is not. */
    default void tendDisk(boolean nearlyFull) {}

    /** Gives the space of deleted rows back, if the engine does not by itself. Stops early if interrupted. */
    default void reclaimSpace() {}

    @Override
    void close();
}
