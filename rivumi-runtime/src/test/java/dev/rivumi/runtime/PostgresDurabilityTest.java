package dev.rivumi.runtime;

import dev.rivumi.runtime.store.TestDatabase;
import org.junit.jupiter.api.Tag;

@Tag("postgres")
class PostgresDurabilityTest extends DurabilityContract {
    @Override
    TestDatabase newDatabase() throws Exception {
        return TestDatabase.postgres();
    }
}
