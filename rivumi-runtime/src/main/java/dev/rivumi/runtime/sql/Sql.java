package dev.rivumi.runtime.sql;

import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on one connection. A statement may use {@code {now}} (the database's clock, in milliseconds), {@code
 * {lock}} and {@code {skip locked}} (row locks), and the column types {@code {serial}}, {@code {id}} and {@code {bytes}}.
 */
public final class Sql {
    /** Makes a value of a row. */
    @FunctionalInterface
    public interface Mapper<T> {
        T map(Row row) throws SQLException, IOException;
    }

    private final StatementCache statements;
    private final SqlDialect dialect;
    private boolean failed;

    Sql(StatementCache statements, SqlDialect dialect) {
        this.statements = statements;
        this.dialect = dialect;
    }

    public boolean isPostgres() {
        return dialect == SqlDialect.POSTGRESQL;
    }

    /** Returns bytes as a statement spells them. */
    public String literal(byte[] bytes) {
        String hex = HexFormat.of().formatHex(bytes);
        return isPostgres() ? "E'\\\\x" + hex + "'" : "x'" + hex + "'";
    }

    /** Runs a statement once for each list of values, without waiting for each in turn. */
    public void batch(String statement, List<List<Object>> rows) throws SQLException {
        try (StatementCache.Loan loan = statements.borrow(dialect.translate(statement))) {
            for (List<Object> values : rows) {
                bind(loan.statement, values.toArray());
                loan.statement.addBatch();
            }
            loan.statement.executeBatch();
        } catch (SQLException e) {
            failed = true;
            // PostgreSQL's message for a batch quotes its values, and the one behind it does not.
            throw e.getNextException() != null ? e.getNextException() : e;
        }
    }

    /** Returns how many rows changed. */
    public int update(String statement, @Nullable Object... values) throws SQLException {
        // SQLite ends a transaction by itself on a full disk. A stream that is closed then must not write outside it.
        if (failed) {
            throw new SQLException("An earlier statement of this transaction failed.");
        }
        try (StatementCache.Loan loan = statements.borrow(dialect.translate(statement))) {
            bind(loan.statement, values);
            int changed = loan.statement.executeUpdate();
            loan.keep();
            return changed;
        } catch (SQLException e) {
            failed = true;
            throw e;
        }
    }

    public <T> List<T> list(String query, Mapper<T> mapper, @Nullable Object... values)
            throws SQLException, IOException {
        try (StatementCache.Loan loan = statements.borrow(dialect.translate(query))) {
            bind(loan.statement, values);
            List<T> mapped = new ArrayList<>();
            try (ResultSet results = loan.statement.executeQuery()) {
                Row row = new Row(results);
                while (results.next()) {
                    mapped.add(mapper.map(row));
                }
            }
            loan.keep();
            return mapped;
        }
    }

    public <T> Optional<T> first(String query, Mapper<T> mapper, @Nullable Object... values)
            throws SQLException, IOException {
        return list(query, mapper, values).stream().findFirst();
    }

    public boolean exists(String query, @Nullable Object... values) throws SQLException, IOException {
        return first(query, row -> true, values).isPresent();
    }

    /** Returns the column {@code n} of a query that always has a row. */
    public long number(String query, @Nullable Object... values) throws SQLException, IOException {
        return first(query, row -> row.number("n"), values).orElseThrow();
    }

    /** Returns {@code ?, ?, ?} for a list of the given length. */
    public static String placeholders(int count) {
        return "?" + ", ?".repeat(count - 1);
    }

    private static void bind(PreparedStatement statement, @Nullable Object[] values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value == null) {
                statement.setNull(i + 1, Types.VARCHAR);
            } else if (value instanceof String text) {
                statement.setString(i + 1, TextColumns.encode(text));
            } else if (value instanceof byte[] bytes) {
                statement.setBytes(i + 1, bytes);
            } else if (value instanceof Boolean flag) {
                statement.setInt(i + 1, flag ? 1 : 0);
            } else {
                statement.setLong(i + 1, ((Number) value).longValue());
            }
        }
    }
}
