package dev.rivumi.runtime.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The current row of a query. */
public final class Row {
    private final ResultSet results;

    Row(ResultSet results) {
        this.results = results;
    }

    public String text(String column) throws SQLException {
        return TextColumns.decode(results.getString(column));
    }

    public @Nullable String textOrNull(String column) throws SQLException {
        String text = results.getString(column);
        return text == null ? null : TextColumns.decode(text);
    }

    /** Returns 0 for NULL. */
    public long number(String column) throws SQLException {
        return results.getLong(column);
    }

    public int integer(String column) throws SQLException {
        return results.getInt(column);
    }

    public boolean flag(String column) throws SQLException {
        return results.getLong(column) != 0;
    }

    public byte[] bytes(String column) throws SQLException {
        return results.getBytes(column);
    }
}
