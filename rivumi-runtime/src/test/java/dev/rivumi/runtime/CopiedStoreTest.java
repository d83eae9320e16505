package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.store.TestDatabase;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.testkit.sandbox.ProviderFault;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A copy of a store has the original's id, records and leases, and shares its backend. */
class CopiedStoreTest extends SharedStoreFixture {
    @Test
    void neitherStoreDestroysTheOthersSandboxes(@TempDir Path elsewhere) throws Exception {
        Turnstile agent = new Turnstile();
        Rivumi original = start(agent);
        RunHandle run = original.submit(request(original).build());
        Turnstile.Visit visit = agent.next();
        original.openSandbox();

        try (TestDatabase copy = database.copyTo(elsewhere)) {
            copy.execute("UPDATE rivumi_hosts SET lease_until = 0");
            Sandbox unrecorded = original.openSandbox();
            try (Rivumi beside = start(copy.use(temporaryHost(FIXER)))) {
                assertThat(beside.find(run.id()).orElseThrow().await().reason()).contains(RunReason.HOST_LOST);
                beside.openSandbox();
                // A host reaps when it starts and once more as it closes.
                start(FIXER).close();
                assertThat(provider.alive()).hasSize(4);
            }
            assertThat(provider.alive()).hasSize(3).anyMatch(each -> each.id().equals(unrecorded.id()));
        }

        visit.release();
        assertThat(run.await().reason()).contains(RunReason.UNCHECKED);
    }

    @Test
    void aStoreThatWasMovedDestroysWhatItsHostsLeft(@TempDir Path elsewhere) throws Exception {
        provider.destroyTimeout(Duration.ofMillis(1));
        try (Rivumi before = start(FIXER)) {
            before.openSandbox();
            provider.inject(ProviderFault.DESTROY_FAILS);
        }
        provider.heal();
        assertThat(provider.alive()).hasSize(1);

        try (TestDatabase moved = database.copyTo(elsewhere);
                Rivumi after = start(moved.use(temporaryHost(FIXER)))) {
            await().until(() ->
                    provider.alive().isEmpty() && moved.rows("sandboxes").isEmpty());
        }
    }
}
