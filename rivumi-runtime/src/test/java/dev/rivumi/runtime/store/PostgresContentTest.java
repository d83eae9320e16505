package dev.rivumi.runtime.store;

import org.junit.jupiter.api.Tag;

@Tag("postgres")
class PostgresContentTest extends ContentContract {
    @Override
    TestDatabase newDatabase() throws Exception {
        return TestDatabase.postgres();
    }
}
