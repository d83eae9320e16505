package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.runtime.store.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("postgres")
class PostgresBrokenHostTest extends BrokenHostTest {
    @Override
    TestDatabase newDatabase(Path folder) throws Exception {
        return TestDatabase.postgres();
    }

    @Test
    void healthAnswersWhileTheStoreHangsAndIsUpAgainAfterwards() throws Exception {
        Rivumi rivumi = start(FIXER);
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("LOCK TABLE rivumi_owners");

            assertThat(rivumi.health().cause().orElseThrow()).contains("does not answer");
            assertThat(rivumi.health().cause().orElseThrow()).contains("does not answer");
        }
        await().until(() -> rivumi.health().isUp());
    }
}
