package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.request.RunRequest;
import dev.rivumi.run.Health;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.store.RequeueCause;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.sandbox.ProviderFault;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A host's own faults are named as such, and cost its runs as little as they can. */
class BrokenHostTest extends SharedStoreFixture {
    @Test
    void aHostWhoseBackendBreaksStopsClaimingAndResumes() {
        Rivumi rivumi = start(host(FIXER).maxRunning(1));
        assertThat(rivumi.health()).isEqualTo(Health.up(0, 0));
        provider.inject(ProviderFault.UNAVAILABLE);

        List<RunHandle> runs = Stream.generate(
                        () -> rivumi.submit(request(rivumi).build()))
                .limit(4)
                .toList();

        await().until(() -> !rivumi.health().isUp() && rivumi.health().queued() == 4);
        assertThat(rivumi.health().cause().orElseThrow()).contains("told to be unavailable");
        provider.heal();
        assertThat(runs).extracting(run -> run.await().status()).containsOnly(RunStatus.COMPLETED);
        assertThat(runs).extracting(run -> run.await().attempt()).containsExactly(2, 1, 1, 1);
        assertThat(rivumi.health().isUp()).isTrue();
    }

    @Test
    void aRunWhoseBackendBreaksAfterItsAgentWaitsForItsChecks() throws Exception {
        AtomicInteger agents = new AtomicInteger();
        Rivumi rivumi = start(context -> {
            agents.incrementAndGet();
            AgentOutcome outcome = FIXER.run(context);
            provider.inject(ProviderFault.CREATE_FAILS, 2);
            return outcome;
        });

        RunResult result = rivumi.run(request(rivumi).check(PYTEST).build());

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(result.patch()).endsWith("+fixed\n");
        assertThat(result.attempt()).isGreaterThan(1);
        assertThat(agents).hasValue(1);
    }

    @Test
    void aRunThatCannotStartOnAWorkingBackendEndsAndStopsNoOther() {
        Rivumi rivumi = start(FIXER);
        provider.inject(ProviderFault.CREATE_FAILS);

        RunResult failed = rivumi.run(request(rivumi).build());

        assertThat(failed.reason()).contains(RunReason.SANDBOX_FAILED);
        assertThat(failed.attempt()).isEqualTo(RequeueCause.NOT_STARTED.most() + 1);
        assertThat(rivumi.health().isUp()).isTrue();
    }

    @Test
    void theRunsOfATemporaryStoreEndWithTheCauseWhenTheBackendStaysBroken() {
        Rivumi rivumi = start(temporaryHost(FIXER).lease(Duration.ofSeconds(1)));
        provider.inject(ProviderFault.UNAVAILABLE);

        RunResult result = rivumi.run(request(rivumi).build());

        assertThat(result.reason()).contains(RunReason.SANDBOX_FAILED);
        assertThat(result.message()).containsIgnoringCase("unavailable");
    }

    @Test
    void anExhaustedHostIsBlamedOnNeitherTheAgentNorTheSandbox() {
        Rivumi rivumi = start(context -> {
            switch (context.instruction()) {
                case "threads" -> throw new OutOfMemoryError("unable to create native thread");
                case "descriptors" ->
                    throw new SandboxException(
                            SandboxException.Kind.FAILED, "Cannot run it.", new IOException("Too many open files"));
                default -> throw new IOException("No space left on device");
            }
        });

        for (String what : List.of("threads", "descriptors", "disk")) {
            assertThat(rivumi.run(request(rivumi, what).build()).reason())
                    .as(what)
                    .contains(RunReason.HOST_FAILED);
        }
    }

    @Test
    void anAgentWhoseLastCallTheLedgerFailedIsNotBlamed() {
        Rivumi rivumi = start(context -> {
            try (AutoCloseable outage = database.refuseWrites("capabilities")) {
                callModel(context);
            }
            if (context.instruction().equals("retry")) {
                callModel(context);
            }
            return AgentOutcome.failed("no luck");
        });

        RunResult cutOff = rivumi.run(request(rivumi).build());

        assertThat(cutOff.reason()).contains(RunReason.HOST_FAILED);
        assertThat(cutOff.message()).contains("disk is full");
        assertThat(rivumi.run(request(rivumi, "retry").build()).reason()).contains(RunReason.AGENT_FAILED);
    }

    @Test
    void aCallThatTheStoreCouldNotSettleIsChargedOnceItCan() {
        AtomicReference<AutoCloseable> outage = new AtomicReference<>();
        model.otherwise(Reply.from(call -> {
            try {
                outage.set(database.refuseWrites("capabilities"));
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
            return Reply.text("hi").withUsage(10, 2);
        }));
        Rivumi rivumi = start(context -> {
            for (int call = 0; call < 2; call++) {
                assertThat(callModel(context)).isEqualTo(200);
                outage.get().close();
            }
            return FIXER.run(context);
        });

        RunResult result = rivumi.run(request(rivumi).build());

        assertThat(result.reason()).as(result.message()).contains(RunReason.UNCHECKED);
        assertThat(List.of(result.usage().inputTokens(), result.usage().outputTokens()))
                .containsExactly(20L, 4L);
    }

    @Test
    void aCancelWinsThoughTheStoreCouldNotRecordIt() throws Exception {
        Turnstile agent = new Turnstile();
        Rivumi rivumi = start(agent);
        RunHandle run = rivumi.submit(request(rivumi).build());
        Turnstile.Visit visit = agent.next();

        try (AutoCloseable outage = database.refuseWrites("runs")) {
            visit.release();
            await().until(() -> provider.alive().isEmpty());
            run.cancel();
        }

        assertThat(run.await().reason()).contains(RunReason.CANCELLED);
    }

    @Test
    void aResultThatTheStoreRefusesIsAnsweredFromMemoryAndStoredLater() throws Exception {
        Turnstile agent = new Turnstile();
        Rivumi rivumi = start(agent);
        RunHandle run = rivumi.submit(request(rivumi).label("pr", "7").build());
        Turnstile.Visit visit = agent.next();
        List<RunEvent> heard;

        try (AutoCloseable outage = database.refuseWrites("runs")) {
            visit.release();
            heard = events(run);

            RunResult result = rivumi.find(run.id()).orElseThrow().await();
            assertThat(result.reason()).contains(RunReason.HOST_FAILED);
            assertThat(result.message()).contains("Could not store the result", "disk is full");
            assertThat(result.patch()).contains("+fixed");
            assertThat(result.labels()).containsEntry("pr", "7");
            assertThat(rivumi.health().cause().orElseThrow()).contains("store");
        }

        await().until(() -> rivumi.health().isUp());
        RunHandle stored = start(FIXER).find(run.id()).orElseThrow();
        assertThat(stored.current().reason()).contains(RunReason.HOST_FAILED);
        assertThat(stored.current().patch()).contains("+fixed");
        assertThat(events(stored).stream().map(RunEvent::type))
                .containsExactlyElementsOf(heard.stream().map(RunEvent::type).toList());
    }

    @Test
    void theQueueIsBoundedInBytesAndOneOwnerGetsHalf() {
        Rivumi rivumi = start(host(FIXER).maxRunning(0).maxQueuedBytes(500_000));
        RunRequest wordy = request(rivumi, "x".repeat(90_000)).build();
        RunHandle first = rivumi.submit(wordy, of("a"));
        rivumi.submit(wordy, of("a"));

        assertThatThrownBy(() -> rivumi.submit(wordy, of("a"))).hasMessageContainingAll("queue_full", "This owner's");
        rivumi.submit(wordy, of("b"));
        rivumi.submit(wordy, of("b"));
        assertThatThrownBy(() -> rivumi.submit(wordy, of("c"))).hasMessageContainingAll("queue_full", "maxQueuedBytes");
        first.cancel();
        rivumi.submit(wordy, of("a"));
        assertThat(rivumi.health().queued()).isEqualTo(4);
    }

    @Test
    void oneOwnersFilesTakeHalfOfTheStoreAtMost() {
        Rivumi rivumi = start(host(FIXER).maxRunning(0).maxContentBytes(1_000_000));
        RunHandle first = rivumi.submit(withFile(rivumi, "1"), of("a"));

        assertThatThrownBy(() -> rivumi.submit(withFile(rivumi, "2"), of("a")))
                .hasMessageContainingAll("queue_full", "This owner's share");
        rivumi.submit(withFile(rivumi, "2"), of("b"));
        first.cancel();
        rivumi.submit(withFile(rivumi, "2"), of("a"));
    }

    private static RunRequest withFile(Rivumi rivumi, String letter) {
        return request(rivumi).file("large.txt", letter.repeat(300_000)).build();
    }

    private static SubmitOptions of(String owner) {
        return SubmitOptions.defaults().withOwner(owner);
    }
}
