package dev.rivumi.runtime.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Keeps one connection's latest statements, since SQLite takes longer to prepare most of them than to run them. */
final class StatementCache {
    /** A longer one spells out its values, so it is large and never comes again. */
    private static final int MAX_KEPT_CHARS = 4_000;

    /** A statement in use. Unless it is kept, closing this closes it. */
    final class Loan implements AutoCloseable {
        final PreparedStatement statement;
        private final String text;
        private boolean kept;

        private Loan(String text) throws SQLException {
            PreparedStatement earlier = idle.remove(text);
            this.statement = earlier != null ? earlier : connection.prepareStatement(text);
            this.text = text;
        }

        /** Call it after a success. A PRAGMA, which has no parameter, acts while it is prepared and so is never kept. */
        void keep() throws SQLException {
            if (capacity > 0 && text.length() <= MAX_KEPT_CHARS && text.indexOf('?') >= 0) {
                statement.clearParameters();
                kept = idle.putIfAbsent(text, statement) == null;
                if (idle.size() > capacity) {
                    Iterator<PreparedStatement> oldestFirst = idle.values().iterator();
                    oldestFirst.next().close();
                    oldestFirst.remove();
                }
            }
        }

        @Override
        public void close() throws SQLException {
            if (!kept) {
                statement.close();
            }
        }
    }

    private final Connection connection;
    private final int capacity;
    private final Map<String, PreparedStatement> idle = new LinkedHashMap<>();

    StatementCache(Connection connection, int capacity) {
        this.connection = connection;
        this.capacity = capacity;
    }

    Loan borrow(String text) throws SQLException {
        return new Loan(text);
    }
}
