package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.store.RequeueCause;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.sandbox.FakeProgram;
import dev.rivumi.testkit.sandbox.ProviderFault;
import dev.rivumi.token.SigningKey;
import dev.rivumi.token.TokenSigner;
import dev.rivumi.token.TokenVerifier;
import dev.rivumi.token.VerifiedToken;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A run that outlasts its host's drain goes on, whatever it was doing. */
class ResumeTest extends SharedStoreFixture {
    private final Turnstile agent = new Turnstile();

    @Test
    void theAgentGoesOnWithItsFilesAndWhatIsLeftOfItsBudgetAndTime() throws Exception {
        Rivumi first = start(host(agent).tokenSecret(new byte[32]));
        RunRequest request = request(first).maxSteps(5).build();
        SubmitOptions once = SubmitOptions.defaults().withIdempotencyKey("once");
        String id = first.submit(request, once).id();
        AgentContext before = agent.next().context();
        write(before, "src/first.txt", "first leg\n");
        write(before, "notes.txt", "my plan\n");
        callModel(before);
        callModel(before);
        Duration left = Duration.between(Instant.now(), before.deadline());
        Rivumi second = start(host(agent).tokenSecret(new byte[32]));
        CompletableFuture<RunResult> waiting = second.find(id).orElseThrow().result();

        first.close();

        Turnstile.Visit visit = agent.next();
        AgentContext after = visit.context();
        assertThat(List.of(before.isResuming(), after.isResuming())).containsExactly(false, true);
        assertThat(after.instruction()).startsWith("Fix it.\n\n# You are resuming");
        assertThat(after.maxSteps()).isEqualTo(3);
        assertThat(Duration.between(Instant.now(), after.deadline())).isLessThan(left);
        assertThat(read(after.sandbox(), "notes.txt")).isEqualTo("my plan\n");
        assertThat(callModel(after.gatewayUrl(), before.token())).isEqualTo(401);
        assertThat(callModel(after)).isEqualTo(200);
        assertThat(second.submit(request, once).id()).isEqualTo(id);
        visit.release();

        RunResult result = waiting.get();
        assertThat(result.reason()).contains(RunReason.UNCHECKED);
        assertThat(result.patch()).contains("-broken\n+fixed\n", "+first leg\n");
        assertThat(result.droppedFiles()).containsExactly("notes.txt");
        assertThat(result.warnings()).noneMatch(warning -> warning.contains("is lost"));
        assertThat(result.usage().modelRequests()).isEqualTo(3);
        assertThat(result.usage().inputTokens()).isEqualTo(30);
        assertThat(events(second.find(id).orElseThrow()))
                .extracting(RunEvent::type)
                .containsOnlyOnce(RunEvent.FINISHED)
                .containsSubsequence(RunEvent.AGENT_STARTED, RunEvent.QUEUED, RunEvent.AGENT_STARTED);
        assertThat(database.rows("holds")).isEmpty();
    }

    @Test
    void savedWorkOutlastsACollectionAndACancelInTheQueueKeepsItsPatch() throws Exception {
        String id = moveAfterWriting("src/a.txt", "half\n");
        deleteEndedRuns();
        Rivumi second = start(agent);
        assertThat(read(agent.next().context().sandbox(), "src/a.txt")).isEqualTo("half\n");
        second.close();

        RunHandle run = start(host(agent).maxRunning(0)).find(id).orElseThrow();
        assertThat(run.current().status()).isEqualTo(RunStatus.QUEUED);
        run.cancel();

        assertThat(run.await().reason()).contains(RunReason.CANCELLED);
        assertThat(run.await().patch()).endsWith("-broken\n+half\n");
        assertThat(database.rows("holds")).isEmpty();
    }

    @Test
    void aChangeThatIsNotAllowedIsNotForgotten() throws Exception {
        String id = moveAfterWriting("README", "tampered\n");

        assertThat(start(FIXER).find(id).orElseThrow().await().reason()).contains(RunReason.CHANGE_NOT_ALLOWED);
    }

    @Test
    void aFileThatHoldsTheTokenIsNamedAndNotSaved() throws Exception {
        Rivumi first = start(agent);
        String id = first.submit(request(first).build()).id();
        AgentContext context = agent.next().context();
        write(context, "src/kept.txt", "kept\n");
        write(context, "src/secret.txt", context.token());
        first.close();

        RunResult result = start(FIXER).find(id).orElseThrow().await();

        assertThat(result.changedFiles()).containsExactly("src/a.txt", "src/kept.txt");
        assertThat(result.warnings()).singleElement().asString().contains("only its patch", "src/secret.txt");
    }

    @Test
    void aRunThatHadNotReachedItsAgentStartsAfresh() throws Exception {
        provider.inject(ProviderFault.CREATE_HANGS, 1);
        Rivumi first = start(agent);
        String id = first.submit(request(first).build()).id();
        await().until(() -> !provider.alive().isEmpty());
        first.close();

        RunHandle run = start(agent).find(id).orElseThrow();

        Turnstile.Visit visit = agent.next();
        assertThat(visit.context().isResuming()).isFalse();
        visit.release();
        assertThat(run.await().reason()).contains(RunReason.UNCHECKED);
    }

    @Test
    void anAgentThatHadFinishedIsNotRunAgainForTheChecks() throws Exception {
        CountDownLatch checking = hangTheFirstCheck();
        Rivumi first = start(context -> {
            write(context, "scratch.txt", "");
            return FIXER.run(context);
        });
        String id = first.submit(request(first).check(PYTEST).build()).id();
        checking.await();
        first.close();

        RunResult result = start(agent).find(id).orElseThrow().await();

        assertThat(agent.visits).isEmpty();
        assertThat(result.reason()).contains(RunReason.VERIFIED);
        assertThat(result.answer()).isEqualTo("done");
        assertThat(result.patch()).endsWith("-broken\n+fixed\n");
        assertThat(result.droppedFiles()).containsExactly("scratch.txt");
    }

    @Test
    void aReviewThatIsCutShortDoesNotPassForTheAgentsEnd() throws Exception {
        CountDownLatch checking = hangTheFirstCheck();
        Rivumi first = start(context -> {
            FIXER.run(context);
            return AgentOutcome.answered(context.review().orElse("no objection"));
        });
        String id = first.submit(request(first).check(PYTEST).build()).id();
        checking.await();
        first.close();

        RunResult result = start(context -> AgentOutcome.answered("resumed: " + context.isResuming()))
                .find(id)
                .orElseThrow()
                .await();

        assertThat(result.reason()).contains(RunReason.VERIFIED);
        assertThat(result.answer()).isEqualTo("resumed: true");
    }

    @Test
    void aShutdownWhileThePatchIsCollectedKeepsIt() throws Exception {
        CountDownLatch collecting = new CountDownLatch(1);
        CountDownLatch moving = new CountDownLatch(1);
        Rivumi first =
                start(host(FIXER).backend(stallingAtKillAll(collecting, moving)).observer(new RunObserver() {
                    @Override
                    public Stage attemptStarted(String runId, int attempt, Optional<String> traceParent) {
                        return new Stage() {
                            @Override
                            public Stage phaseStarted(Phase phase) {
                                return phase != Phase.BASELINE
                                        ? new Stage() {}
                                        : new Stage() {
                                            @Override
                                            public void ended(Optional<RunReason> reason) {
                                                moving.countDown();
                                            }
                                        };
                            }
                        };
                    }
                }));
        // The baseline hangs, so its end shows that the move has begun.
        provider.onCommand("python3", process -> {
            moving.await();
            return 0;
        });
        String id = first.submit(request(first).check(PYTEST).build()).id();
        collecting.await();
        await().until(() -> provider.alive().size() == 2);
        first.close();
        RunResult result = start(agent).find(id).orElseThrow().await();

        assertThat(agent.visits).isEmpty();
        assertThat(result.attempt()).isEqualTo(2);
        assertThat(result.reason()).contains(RunReason.VERIFIED);
        assertThat(result.patch()).endsWith("-broken\n+fixed\n");
    }

    @Test
    void aRunDoesNotCompleteWhileASandboxOfAnEarlierAttemptIsAlive() throws Exception {
        Rivumi first = start(agent);
        String id = first.submit(request(first).build()).id();
        String left = agent.next().context().sandbox().id();
        provider.inject(ProviderFault.DESTROY_FAILS);
        first.close();
        SandboxProvider stubborn = around(SandboxProvider.class, provider, (method, arguments, real) -> {
            if (method.equals("destroy") && arguments[0].equals(left)) {
                throw new SandboxException(SandboxException.Kind.FAILED, "Not this one.");
            }
            return real.call();
        });
        provider.heal();

        RunResult result =
                start(host(FIXER).backend(stubborn)).find(id).orElseThrow().await();

        assertThat(result.reason()).contains(RunReason.CLEANUP_FAILED);
        assertThat(result.cleanup()).isEqualTo(new Cleanup(true, false));
    }

    @Test
    void aTokenIsSignedForTheWallTimeAndOnlyItsOwnHostTakesItAfterThat() throws Exception {
        SigningKey key = SigningKey.derive("shared", new byte[32]);
        Rivumi rivumi = start(host(agent).tokenSecret(new byte[32]).maxRunning(1));
        rivumi.submit(
                request(rivumi).check(PYTEST).wallTime(Duration.ofMinutes(2)).build());
        AgentContext context = agent.next().context();
        Rivumi other = start(host(agent).tokenSecret(new byte[32]));
        other.submit(request(other).build());
        String audience;
        try (Store store = database.open()) {
            audience = "rivumi:" + store.id();
        }
        VerifiedToken token = TokenVerifier.builder(audience).key(key).build().verify(context.token());
        String expired = TokenSigner.builder(key)
                .clock(Clock.offset(Clock.systemUTC(), Duration.ofHours(-1)))
                .build()
                .sign(token.claims(), Duration.ofMinutes(2))
                .reveal();
        URI elsewhere = agent.next().context().gatewayUrl();

        assertThat(token.expiresAt()).isBefore(Instant.now().plusSeconds(121));
        assertThat(callModel(elsewhere, context.token())).isEqualTo(200);
        assertThat(callModel(elsewhere, expired)).isEqualTo(401);
        database.execute("UPDATE rivumi_capabilities SET active_until = 1");
        assertThat(callModel(context.gatewayUrl(), expired)).isEqualTo(200);
    }

    @Test
    void aCancelWinsEvenWhenTheWorkHasBeenSaved() throws Exception {
        Rivumi first = start(agent);
        String id = first.submit(request(first).build()).id();
        FIXER.run(agent.next().context());
        RunHandle run = start(host(agent).maxRunning(0)).find(id).orElseThrow();
        provider.inject(ProviderFault.DESTROY_HANGS);
        CompletableFuture<Void> closing = CompletableFuture.runAsync(first::close);
        await().until(() -> database.number("SELECT saved_attempt FROM rivumi_runs") == 1);

        run.cancel();
        provider.heal();
        closing.get();

        assertThat(run.await().reason()).contains(RunReason.CANCELLED);
    }

    @Test
    void theRunThatPassesTheBoundOnMovesKeepsThePatchOfAllItsLegs() throws Exception {
        String id = moveAfterWriting("src/first.txt", "first leg\n");
        database.execute("UPDATE rivumi_runs SET moves = " + RequeueCause.MOVED.most());
        Rivumi last = start(agent);
        RunHandle run = last.find(id).orElseThrow();
        FIXER.run(agent.next().context());

        last.close();

        assertThat(run.await().reason()).contains(RunReason.HOST_LOST);
        assertThat(run.await().message()).contains("at most 10 times");
        assertThat(run.await().changedFiles()).containsExactly("src/a.txt", "src/first.txt");
        assertThat(database.rows("holds")).isEmpty();
    }

    @Test
    void workThatTheStoreHasNoRoomForComesBackAsAPatch() throws Exception {
        Rivumi rivumi = start(host(agent).maxContentBytes(5_000));
        RunHandle run = rivumi.submit(request(rivumi).build());
        write(agent.next().context(), "src/large.txt", "line\n".repeat(2_000));

        rivumi.close();

        assertThat(run.await().reason()).contains(RunReason.HOST_FAILED);
        assertThat(run.await().message()).contains("maxContentBytes");
        assertThat(run.await().changedFiles()).containsExactly("src/large.txt");
    }

    @Test
    void aWaiterOnTheClosingHostIsToldWhereTheRunGoesOn() throws Exception {
        Rivumi rivumi = start(agent);
        RunHandle run = rivumi.submit(request(rivumi).build());
        CompletableFuture<RunResult> waiting = run.result();
        agent.next();

        rivumi.close();

        assertThatThrownBy(waiting::get)
                .cause()
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContainingAll("unavailable", run.id(), "goes on");
    }

    private String moveAfterWriting(String path, String text) throws InterruptedException {
        try (Rivumi first = start(agent)) {
            String id = first.submit(request(first).file("README", "given\n").build())
                    .id();
            write(agent.next().context(), path, text);
            return id;
        }
    }

    /** Returns what tells that a check of the fixed file has begun. */
    private CountDownLatch hangTheFirstCheck() {
        CountDownLatch checking = new CountDownLatch(1);
        AtomicInteger checks = new AtomicInteger();
        provider.onCommand("python3", process -> {
            if (read(process.sandbox(), "src/a.txt").equals("fixed\n") && checks.getAndIncrement() == 0) {
                checking.countDown();
                new CountDownLatch(1).await();
            }
            return FakeProgram.exit(0, "1 passed\n").run(process);
        });
        return checking;
    }

    private static String read(Sandbox sandbox, String path) {
        return new String(sandbox.read(path, 1_000), StandardCharsets.UTF_8);
    }

    private static void write(AgentContext context, String path, String text) {
        context.sandbox().write(List.of(SandboxFile.of(path, text)));
    }
}
