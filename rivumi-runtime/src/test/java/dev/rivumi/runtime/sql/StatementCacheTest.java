package dev.rivumi.runtime.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementCacheTest {
    private static final String FROM = "SELECT * FROM t WHERE n >= ? ORDER BY n";

    private Database database;

    @BeforeEach
    void open(@TempDir Path folder) {
        database = SqliteDatabase.open(folder.resolve("db"), false);
        database.execute(sql -> {
            sql.update("CREATE TABLE t (n INTEGER)");
            sql.update("INSERT INTO t VALUES (1), (2)");
        });
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void aKeptQueryCanRunWithinItself() {
        database.execute(sql -> {
            assertThat(sql.number(FROM, 2)).isEqualTo(2);
            assertThat(sql.list(FROM, row -> sql.list(FROM, inner -> inner.number("n"), row.number("n")), 1))
                    .containsExactly(List.of(1L, 2L), List.of(2L));
        });
    }

    @Test
    void aKeptQuerySeesAColumnThatAnotherConnectionAdded() {
        database.read(sql -> sql.exists(FROM, 1));
        database.execute(sql -> sql.update("ALTER TABLE t ADD COLUMN added INTEGER DEFAULT 7"));

        List<Long> added = database.read(sql -> sql.list(FROM, row -> row.number("added"), 2));

        assertThat(added).containsExactly(7L);
    }

    @Test
    void aStatementWorksAgainAfterItFailedOrWasPushedOut() {
        String absolute = "SELECT abs(?) AS n";
        database.execute(sql -> {
            assertThat(sql.number(absolute, -1)).isEqualTo(1);
            assertThatThrownBy(() -> sql.number(absolute, Long.MIN_VALUE)).isInstanceOf(SQLException.class);
            assertThat(sql.number(absolute, -2)).isEqualTo(2);
            for (int i = 0; i < 200; i++) {
                assertThat(sql.number("SELECT ? + " + i + " AS n", 1)).isEqualTo(i + 1);
            }
            assertThat(sql.number(absolute, -3)).isEqualTo(3);
        });
    }

    @ParameterizedTest
    @CsvSource({"1, true", "500, false"})
    void aStatementThatSpellsOutManyValuesIsNotKept(int digests, boolean kept) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:")) {
            String values = (", x'" + "ab".repeat(32) + "'").repeat(digests);
            StatementCache.Loan loan = new StatementCache(connection, 1).borrow("SELECT ? IN (0" + values + ")");
            loan.keep();
            loan.close();

            assertThat(!loan.statement.isClosed()).isEqualTo(kept);
        }
    }
}
