package dev.rivumi.runtime;

import dev.rivumi.runtime.store.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

@Tag("postgres")
class PostgresDurabilityTest extends DurabilityTest {
    @Override
    TestDatabase newDatabase(Path folder) throws Exception {
        return TestDatabase.postgres();
    }
}
