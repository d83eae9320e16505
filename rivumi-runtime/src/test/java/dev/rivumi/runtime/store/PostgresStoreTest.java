package dev.rivumi.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.runtime.content.ContentLimits;
import dev.rivumi.runtime.sql.PostgresDatabase;
import java.sql.Connection;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.sqlite.SQLiteDataSource;

@Tag("postgres")
class PostgresStoreTest extends StoreContract {
    @Override
    TestDatabase newDatabase() throws Exception {
        return TestDatabase.postgres();
    }

    @Test
    void aClaimSkipsWhatAnotherHostHasLocked() throws Exception {
        add("locked");
        String free = add("free");
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN; SELECT 1 FROM rivumi_owners WHERE owner = 'locked' FOR UPDATE");

            assertThat(claim().runId()).isEqualTo(free);
        }
    }

    @Test
    void aHostPausedInATransactionLosesItsLocks() throws Exception {
        CompletableFuture<Boolean> locked = new CompletableFuture<>();
        CompletableFuture<Boolean> resume = new CompletableFuture<>();
        CompletableFuture<Void> paused =
                CompletableFuture.runAsync(() -> new PostgresDatabase(database.pool()).execute(sql -> {
                    locked.complete(sql.exists("SELECT 1 FROM rivumi_store {lock}"));
                    resume.join();
                }));
        locked.get();

        add("o");

        resume.complete(true);
        assertThatThrownBy(paused::get).hasMessageContaining("not available");
    }

    @Test
    void anotherEngineIsRefused() {
        assertThatThrownBy(() -> Store.inPostgres(new SQLiteDataSource(), ContentLimits.DEFAULTS))
                .hasMessageContaining("for PostgreSQL");
    }
}
