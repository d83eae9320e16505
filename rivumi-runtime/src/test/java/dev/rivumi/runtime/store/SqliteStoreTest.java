package dev.rivumi.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.request.RunRequest;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.sql.SqliteDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreTest extends StoreContract {
    @TempDir
    Path folder;

    @Override
    TestDatabase newDatabase() {
        return TestDatabase.sqlite(folder);
    }

    @Test
    void hostsAreDeclaredDeadAtOnceOnlyIfNoneHasTheFileOpen() {
        database.open().close();
        assertThat(store.hosts().alive()).containsOnly("a", "b");

        store.close();
        other.close();

        try (Store restarted = database.open()) {
            assertThat(restarted.hosts().alive()).isEmpty();
        }
    }

    @Test
    void onlyTheTransactionThatAsksForItSkipsTheSync() {
        Database.Work<Long> syncLevel = sql -> sql.number("SELECT synchronous AS n FROM pragma_synchronous");
        try (Database file = SqliteDatabase.open(folder.resolve("synced.db"), true)) {
            file.executeWithoutSync(sql -> assertThat(syncLevel.run(sql)).isEqualTo(1));
            assertThat(file.write(syncLevel)).isEqualTo(2);

            assertThatThrownBy(() -> file.executeWithoutSync(sql -> sql.update("nonsense")))
                    .isInstanceOf(DatabaseException.class);
            assertThat(file.write(syncLevel)).isEqualTo(2);
        }
    }

    @Test
    void aLockedFileRefusesWritesStillAnswersReadsAndWorksAgain() throws Exception {
        String id = add("o");
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN IMMEDIATE");

            assertThatThrownBy(() -> add("o"))
                    .isInstanceOf(DatabaseException.class)
                    .hasMessageContaining("locked");
            assertThat(store.queries().find(id)).isPresent();
        }
        add("o");
        assertThat(database.rows("runs")).hasSize(2);
    }

    @Test
    void aFullFileRefusesARunWholly() throws Exception {
        RunRequest large =
                VALIDATOR.request("x").file("a", "x".repeat(4_000_000)).build();
        Database small = SqliteDatabase.open(folder.resolve(Store.FILE), true);
        small.execute(sql -> sql.exists("PRAGMA max_page_count = 100"));

        try (Store full = Store.open(small)) {
            assertThatThrownBy(() -> full.submissions().add("r", large, SubmitOptions.defaults(), ROOMY))
                    .isInstanceOf(DatabaseException.class)
                    .hasMessageContaining("full");
            assertThat(database.rows("payloads")).isEmpty();
            full.submissions().add("r", REQUEST, SubmitOptions.defaults(), ROOMY);
        }
        assertThat(database.rows("runs")).hasSize(1);
    }
}
