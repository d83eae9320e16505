package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.Prices;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.runtime.store.TestDatabase;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.testkit.model.Fault;
import dev.rivumi.testkit.model.Reply;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Hosts that share a named store, on every engine. */
class DurabilityTest extends SharedStoreFixture {
    final Turnstile agent = new Turnstile();

    @Test
    void runsOutliveTheirHostAndQueuedOnesGoOnAfterARestart() throws Exception {
        Rivumi first = start(host(agent).maxRunning(1).drainTimeout(PATIENCE));
        RunHandle drained = first.submit(request(first).label("pr", "7").build());
        RunHandle queued = first.submit(request(first).build());
        CompletableFuture<RunResult> abandoned = queued.result();
        Turnstile.Visit visit = agent.next();
        Thread closing = new Thread(first::close);
        closing.start();
        await().until(() -> closing.getState() == Thread.State.TIMED_WAITING);
        visit.release();
        closing.join();
        assertThatThrownBy(abandoned::join).hasMessageContaining("closed");

        Rivumi second = start(FIXER);

        assertThat(drained.await().reason()).contains(RunReason.UNCHECKED);
        assertThat(second.find(drained.id()).orElseThrow().await()).isEqualTo(drained.await());
        assertThat(second.find(queued.id()).orElseThrow().await().patch()).contains("-broken\n+fixed");
        assertThat(second.list(RunQuery.all().withLabel("pr", "7")).runs())
                .extracting(RunResult::runId)
                .containsExactly(drained.id());
        assertThat(second.find("no such run")).isEmpty();
    }

    @Test
    void anyHostServesStatusEventsAndCancel() throws Exception {
        Rivumi front = start(host(FIXER).maxRunning(0));
        start(agent);
        RunHandle run = front.submit(request(front).build());
        Turnstile.Visit visit = agent.next();
        assertThat(run.current().status()).isEqualTo(RunStatus.RUNNING);
        await().until(() -> run.events(0, Duration.ZERO).size() == 4);
        assertThat(run.events(4, Duration.ofMillis(1))).isEmpty();

        visit.context().progress("thinking");
        assertThat(run.events(4, PATIENCE)).extracting(RunEvent::message).containsExactly("thinking");
        run.cancel();

        assertThat(callModel(visit.context())).isGreaterThanOrEqualTo(400);
        assertThat(run.await().reason()).contains(RunReason.CANCELLED);
        assertThat(provider.alive()).isEmpty();
        List<RunEvent> all = events(run);
        for (int from = 0; from <= all.size(); from++) {
            assertThat(run.events(from, PATIENCE)).isEqualTo(all.subList(from, all.size()));
        }
    }

    @Test
    void aBudgetAndARevocationHoldOnAnotherHostsGateway() throws Exception {
        byte[] secret = new byte[32];
        Rivumi a = start(host(agent).tokenSecret(secret).maxRunning(1));
        RunHandle run = a.submit(request(a).maxSteps(2).build());
        AgentContext onA = agent.next().context();
        Rivumi b = start(host(agent).tokenSecret(secret));
        b.submit(request(b).build());
        URI gatewayOfB = agent.next().context().gatewayUrl();
        assertThat(gatewayOfB).isNotEqualTo(onA.gatewayUrl());
        assertThat(callModel(onA)).isEqualTo(200);
        model.enqueue(Reply.text("slow").withFault(Fault.stall(Fault.Point.AFTER_FIRST_EVENT)));
        FutureTask<Integer> stream = new FutureTask<>(() -> callModel(gatewayOfB, onA.token()));
        new Thread(stream).start();
        model.awaitRequests(2, PATIENCE);
        assertThat(run.current().usage().modelRequests()).isEqualTo(2);

        run.cancel();

        try {
            assertThat(stream.get()).as("cut before its headers").isGreaterThanOrEqualTo(400);
        } catch (ExecutionException e) {
            assertThat(e).hasCauseInstanceOf(IOException.class).cause().hasMessageNotContaining("timeout");
        }
        assertThat(callModel(gatewayOfB, onA.token())).isGreaterThanOrEqualTo(400);
        assertThat(callModel(onA)).isGreaterThanOrEqualTo(400);
        assertThat(model.requestCount()).isEqualTo(2);
    }

    @Test
    void sixtyFourCallsAtOnceOnTwoHostsStayWithinMaxCost() throws Exception {
        Model priced = Model.openAi(KEY, "m")
                .withBaseUrl(model.baseUrl().toString())
                .withOutputCap(1_000)
                .withPrices(Prices.perMillionTokens(new BigDecimal(3), new BigDecimal(15)));
        model.otherwise(Reply.from(call -> Reply.text("hi")
                .withUsage(10, Long.parseLong(call.body().replaceFirst(".*max_tokens.:(\\d+).*", "$1")))));
        Supplier<Rivumi> host = () -> start(database.use(Rivumi.builder())
                .model(priced)
                .agent(agent)
                .backend(provider)
                .drainTimeout(Duration.ZERO)
                .tokenSecret(new byte[32])
                .maxRunning(1));
        Rivumi a = host.get();
        RunHandle run = a.submit(
                request(a).maxSteps(100).maxCost(new BigDecimal("0.10")).build());
        Turnstile.Visit visit = agent.next();
        Rivumi b = host.get();
        b.submit(request(b).build());
        List<URI> gateways =
                List.of(visit.context().gatewayUrl(), agent.next().context().gatewayUrl());

        List<FutureTask<Integer>> calls = new ArrayList<>();
        for (int i = 0; i < 64; i++) {
            URI gateway = gateways.get(i % 2);
            calls.add(new FutureTask<>(() -> callModel(gateway, visit.context().token())));
        }
        calls.forEach(call -> new Thread(call).start());
        for (FutureTask<Integer> call : calls) {
            assertThat(call.get()).isIn(200, 400);
        }
        visit.release();

        RunResult result = run.await();
        assertThat(gateways).doesNotHaveDuplicates();
        assertThat(result.reason()).contains(RunReason.BUDGET_EXHAUSTED);
        assertThat(result.usage().model()).contains("m");
        assertThat(result.usage().modelRequests()).isEqualTo(model.requestCount());
        assertThat(result.usage().cost().orElseThrow()).isBetween(new BigDecimal("0.099"), new BigDecimal("0.10"));
    }

    @Test
    void maxCostIsRefusedWithoutPrices() {
        Rivumi rivumi = start(FIXER);
        RequestPolicy limited =
                RequestPolicy.builder().cost(BigDecimal.ONE, BigDecimal.TEN).build();

        assertThatThrownBy(() -> request(rivumi).maxCost(BigDecimal.ONE).build())
                .hasMessageContaining("withPrices");
        assertThatThrownBy(() -> start(host(FIXER).policy(limited))).hasMessageContaining("withPrices");
    }

    @Test
    void runsWaitForTheirOwnersLimitAndForHeap() throws Exception {
        Rivumi rivumi =
                start(host(agent).maxRunningPerOwner(1).maxHeapBytes(1_000_000).maxQueued(2));
        RunRequest large = request(rivumi)
                .files(IntStream.range(0, 1_200)
                        .mapToObj(i -> SourceFile.text("many/" + i, ""))
                        .toList())
                .build();
        SubmitOptions keyed = SubmitOptions.defaults().withOwner("a").withIdempotencyKey("k");
        RunHandle first = rivumi.submit(large, keyed);
        Turnstile.Visit visit = agent.next();

        RunHandle sameOwner =
                rivumi.submit(request(rivumi).build(), SubmitOptions.defaults().withOwner("a"));
        RunHandle noRoom = rivumi.submit(large);

        assertThat(List.of(sameOwner, noRoom)).allMatch(run -> run.current().status() == RunStatus.QUEUED);
        assertThatThrownBy(() -> rivumi.submit(large)).hasMessageContaining("queue_full");
        assertThat(rivumi.submit(large, keyed).id()).isEqualTo(first.id());
        visit.release();
        assertThat(List.of(
                        agent.next().context().runId(), agent.next().context().runId()))
                .containsExactlyInAnyOrder(sameOwner.id(), noRoom.id());
    }

    @Test
    void hostsThatLostTheirStoreForLongerThanTheLeaseGoOn() throws Exception {
        Rivumi rivumi = start(host(agent).lease(Duration.ofSeconds(2)));
        start(host(agent).maxRunning(0).lease(Duration.ofSeconds(2)));
        RunHandle run = rivumi.submit(request(rivumi).build());
        Turnstile.Visit visit = agent.next();
        Sandbox open = rivumi.openSandbox();

        try (Store store = database.open()) {
            try (AutoCloseable outage = database.refuseWrites("hosts", "runs", "sandboxes")) {
                await().until(() -> database.number("SELECT MAX(lease_until) FROM rivumi_hosts")
                        < store.hosts().now());
            }
            long back = store.hosts().now();
            await().until(() -> database.number("SELECT MIN(lease_until) FROM rivumi_hosts") > back + 3_200);
        }

        assertThat(callModel(visit.context())).isEqualTo(200);
        visit.release();
        assertThat(run.await().reason()).contains(RunReason.UNCHECKED);
        assertThat(run.await().attempt()).isOne();
        open.write(List.of(SandboxFile.of("still-here", "")));
    }

    @Test
    void aHostThatWasDeclaredDeadStopsItsSandboxesAndWorksAgainLater() throws Exception {
        Rivumi rivumi = start(host(agent).lease(Duration.ofSeconds(1)));
        RunHandle run = rivumi.submit(request(rivumi).build());
        AgentContext taken = agent.next().context();
        rivumi.openSandbox();

        database.execute("DELETE FROM rivumi_hosts");

        assertThat(run.await().reason()).contains(RunReason.HOST_LOST);
        assertThat(callModel(taken)).isEqualTo(401);
        await().until(() -> provider.alive().isEmpty());
        RunHandle later = rivumi.submit(request(rivumi).build());
        agent.next().release();
        assertThat(later.await().reason()).contains(RunReason.UNCHECKED);
    }

    @Test
    void aLostRunIsRetriedOnlyIfThatWasAskedFor() throws Exception {
        Rivumi rivumi = start(host(agent).lease(Duration.ofSeconds(1)).retryLostRuns(1));
        RunHandle run = rivumi.submit(request(rivumi).build());
        callModel(agent.next().context());

        database.execute("DELETE FROM rivumi_hosts");
        agent.next().release();

        RunResult result = run.await();
        assertThat(result.reason()).contains(RunReason.UNCHECKED);
        assertThat(result.attempt()).isEqualTo(2);
        assertThat(result.usage().modelRequests()).isEqualTo(1);
    }

    @Test
    void aStoreThatTakesNoWritesFailsClosedAndWorkResumes() throws Exception {
        Rivumi rivumi = start(agent);
        RunHandle run = rivumi.submit(request(rivumi).check(PYTEST).build());
        Turnstile.Visit visit = agent.next();
        await().until(() ->
                provider.sandboxes().size() == 2 && database.rows("sandboxes").size() == 1);

        try (AutoCloseable outage = database.refuseWrites("runs", "capabilities", "sandboxes")) {
            assertThat(callModel(visit.context())).isGreaterThanOrEqualTo(500);
            assertThatThrownBy(() -> rivumi.submit(request(rivumi).build()))
                    .isInstanceOf(RequestRefusedException.class)
                    .hasMessageContainingAll("unavailable", "disk is full");
            visit.release();
            await().until(() -> provider.alive().isEmpty());
            assertThat(run.current().status()).isEqualTo(RunStatus.RUNNING);
            assertThat(provider.sandboxes())
                    .as("none is made unrecorded, after the agent's and the baseline's")
                    .hasSize(2);
        }

        assertThat(run.await().reason()).contains(RunReason.VERIFIED);
        assertThat(model.requestCount()).isZero();
        assertThat(rivumi.list(RunQuery.all()).runs()).hasSize(1);
        await().until(() -> database.rows("sandboxes").isEmpty());
    }

    @Test
    void aClaimWhoseReplyWasLostIsPickedUp() throws Exception {
        Rivumi front = start(host(FIXER).maxRunning(0));
        RunHandle run = front.submit(request(front).build());

        database.execute(
                "UPDATE rivumi_owners SET queued = 0, running = 1",
                "UPDATE rivumi_runs SET status = 'running', version = 1, host = (SELECT id FROM rivumi_hosts)");

        assertThat(run.await().reason()).contains(RunReason.UNCHECKED);
    }

    @Test
    void aHostRunsNothingThatItsOwnPolicyRefuses() {
        Rivumi lax = start(host(FIXER)
                .maxRunning(0)
                .policy(RequestPolicy.builder().allowCheck("make").build()));
        start(FIXER);

        RunResult result = lax.run(request(lax).check("make").build());

        assertThat(result.reason()).contains(RunReason.SETUP_FAILED);
        assertThat(result.message()).contains("check_argv_not_allowed", "same settings");
        assertThat(provider.sandboxes()).isEmpty();
    }

    @Test
    void noKeyOrTokenIsStoredWhereverTheAgentRepeatsIt() throws Exception {
        AtomicReference<String> token = new AtomicReference<>();
        Rivumi rivumi = start(context -> {
            String secret = context.token();
            String signature = secret.substring(secret.lastIndexOf('.') + 1);
            token.set(signature);
            callModel(context);
            context.progress("my token is " + secret);
            context.sandbox()
                    .write(List.of(
                            SandboxFile.of("src/leak.txt", "Bearer " + secret),
                            SandboxFile.of("src/" + signature, ""),
                            SandboxFile.of("dropped-" + signature, "")));
            if (context.instruction().equals("throw")) {
                throw new IOException(secret);
            }
            return AgentOutcome.of(context.instruction().equals("fail") ? 1 : 0, secret, secret, signature);
        });

        for (String how : List.of("throw", "fail", "answer")) {
            RunResult result = rivumi.run(request(rivumi, how).build());

            assertThat(result.status()).isEqualTo(RunStatus.FAILED);
            assertThat(result.toJson()).contains("[token]").doesNotContain(token.get());
            for (String table : TestDatabase.TABLES) {
                assertThat(database.rows(table).toString()).doesNotContain(token.get(), KEY);
            }
        }
    }

    @Test
    void oldRunsAreDeletedInTheBackground() {
        Rivumi rivumi =
                start(host(FIXER).maxRunning(0).retention(Duration.ofSeconds(1)).lease(Duration.ofSeconds(1)));
        RunHandle run = rivumi.submit(request(rivumi).build());

        run.cancel();

        await().until(() -> rivumi.find(run.id()).isEmpty());
    }
}
