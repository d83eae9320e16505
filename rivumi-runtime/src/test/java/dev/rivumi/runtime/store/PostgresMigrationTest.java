package dev.rivumi.runtime.store;

import org.junit.jupiter.api.Tag;

@Tag("postgres")
class PostgresMigrationTest extends MigrationContract {
    @Override
    TestDatabase newDatabase() throws Exception {
        return TestDatabase.postgres();
    }
}
