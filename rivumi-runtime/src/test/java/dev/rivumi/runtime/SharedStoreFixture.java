package dev.rivumi.runtime;

import dev.rivumi.runtime.store.Store;
import dev.rivumi.runtime.store.TestDatabase;
import dev.rivumi.sandbox.SandboxProvider;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Hosts that share one store, which is SQLite unless a subclass says otherwise. */
abstract class SharedStoreFixture extends HostFixture {
    TestDatabase database;

    TestDatabase newDatabase(Path folder) throws Exception {
        return TestDatabase.sqlite(folder);
    }

    @BeforeEach
    void createDatabase(@TempDir Path folder) throws Exception {
        database = newDatabase(folder);
    }

    @Override
    void afterHosts() {
        database.close();
    }

    @Override
    Rivumi.Builder host(Agent agent) {
        return database.use(super.host(agent));
    }

    Rivumi.Builder temporaryHost(Agent agent) {
        return super.host(agent);
    }

    /** The collection of a patch begins with that call. */
    SandboxProvider stallingAtKillAll(CountDownLatch reached, CountDownLatch goOn) {
        return aroundSandboxes((method, arguments, real) -> {
            if (method.equals("killAll")) {
                reached.countDown();
                goOn.await();
            }
            return real.call();
        });
    }

    void deleteEndedRuns() {
        try (Store store = database.open()) {
            store.retention().deleteOlderThan(Duration.ZERO);
        }
    }
}
