package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.sandbox.SandboxProvider;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** Collecting the patch outlasts the time for saving. Both kinds of store share one test, and so one wait. */
class UnsavedWorkTest extends SharedStoreFixture {
    @Test
    void theResultSaysThatWorkWasLost() throws Exception {
        Turnstile agent = new Turnstile();
        Rivumi named = start(host(agent).backend(neverCollecting()));
        Rivumi temporary = start(temporaryHost(agent).backend(neverCollecting()));
        String id = named.submit(request(named).build()).id();
        RunHandle ended = temporary.submit(request(temporary).build());
        FIXER.run(agent.next().context());
        FIXER.run(agent.next().context());

        CompletableFuture<Void> closing = CompletableFuture.runAsync(temporary::close);
        named.close();
        closing.get();

        RunHandle moved =
                start(context -> AgentOutcome.answered("done")).find(id).orElseThrow();
        assertThat(moved.await().patch()).isEmpty();
        assertThat(moved.await().warnings()).singleElement().asString().contains("before it could save", "is lost");
        assertThat(events(moved))
                .filteredOn(event -> event.type().equals(RunEvent.QUEUED))
                .extracting(RunEvent::message)
                .endsWith(moved.await().warnings().get(0));
        assertThat(ended.await().reason()).contains(RunReason.HOST_LOST);
        assertThat(ended.await().warnings()).singleElement().asString().contains("not in the patch");
    }

    private SandboxProvider neverCollecting() {
        return stallingAtKillAll(new CountDownLatch(1), new CountDownLatch(1));
    }
}
