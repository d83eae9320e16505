package dev.rivumi.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.gateway.Ledger;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.Prices;
import dev.rivumi.gateway.Reservation.Outcome;
import dev.rivumi.gateway.Settlement;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.AgentOutput;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunPage;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.run.Usage;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the store promises, on every engine. Two instances stand for two hosts. */
abstract class StoreContract {
    static final Duration HOUR = Duration.ofHours(1);
    static final RunSubmissions.Bounds ROOMY = new RunSubmissions.Bounds(1_000, 1_000, Long.MAX_VALUE);
    static final RequestValidator VALIDATOR = RequestValidator.of(RequestPolicy.builder()
            .models(List.of("m"))
            .environment("e", List.of(List.of("a", "", "b c")))
            .build());
    static final RunRequest REQUEST = VALIDATOR.request("Fix it.").build();

    TestDatabase database;
    Store store;
    Store other;

    abstract TestDatabase newDatabase() throws Exception;

    @BeforeEach
    void openAsHostsThatStartTogether() throws Exception {
        database = newDatabase();
        List<Store> stores = atOnce(4, i -> database.open());
        assertThat(stores).extracting(Store::id).containsOnly(stores.get(0).id());
        stores.subList(2, 4).forEach(Store::close);
        store = stores.get(0);
        other = stores.get(1);
        store.hosts().join("a", HOUR);
        other.hosts().join("b", HOUR);
    }

    @AfterEach
    void close() {
        store.close();
        other.close();
        database.close();
    }

    @Test
    void aNewerSchemaIsRefusedUntouched() throws Exception {
        store.close();
        other.close();
        database.execute("UPDATE rivumi_store SET schema_version = 99");
        List<String> hosts = database.rows("hosts");

        assertThatThrownBy(database::open).hasMessageContainingAll("version 99", "Upgrade");
        assertThat(database.rows("hosts")).hasSize(2).isEqualTo(hosts);
        assertThat(database.rows("store").get(0)).contains(", 99, ");
    }

    @Test
    void aRequestComesBackExactly() throws Exception {
        byte[] binary = new byte[1_500_000];
        new Random(1).nextBytes(binary);
        RunRequest request = VALIDATOR
                .request("Fix 😀 'it'.\r\n")
                .file(SourceFile.binary("bin/tool", binary).withExecutable(true))
                .file(SourceFile.link("link", "bin/tool"))
                .file("空 白.txt", "")
                .allow("bin/**", "!x")
                .check("a", "", "b c")
                .model("m")
                .environment("e")
                .label("k", "v")
                .maxSteps(7)
                .maxTokens(9)
                .wallTime(Duration.ofSeconds(11))
                .checkTime(Duration.ofSeconds(13))
                .mayChangeTests()
                .mustFailFirst()
                .build();
        add(request, SubmitOptions.defaults());

        RunRequest read = other.claims().request(claim(), VALIDATOR);

        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        ByteArrayOutputStream actual = new ByteArrayOutputStream();
        request.writeJson(expected);
        read.writeJson(actual);
        assertThat(Arrays.mismatch(actual.toByteArray(), expected.toByteArray()))
                .isEqualTo(-1);
    }

    @Test
    void anyTextIsStoredAsText() {
        String odd = "\\ \\0041 '; DROP TABLE rivumi_runs; -- {now} ? 😀";
        String broken = odd + "\0 \0320041 \ud800 \udc00";
        String id = add(
                VALIDATOR.request("x").label(odd, odd).build(),
                SubmitOptions.defaults().withOwner(odd).withIdempotencyKey(odd));
        Claim claim = claim();
        store.capabilities().activate(claim, allowance(1, 1), HOUR);
        store.capabilities().settle(id, 1, Settlement.of(0, 0, 0).withProviderFailure(broken));
        RunEvent event = RunEvent.of(id, 2, Instant.EPOCH, "t", broken, Map.of(broken, broken));
        RunResult outcome = ended(claim, RunReason.AGENT_FAILED).toBuilder()
                .message(broken)
                .agent(AgentOutput.of(1, broken, broken))
                .build();

        RunResult result = store.endings()
                .finish(claim, outcome, List.of(event), 1)
                .orElseThrow()
                .result();

        assertThat(other.queries().find(id)).contains(result);
        assertThat(result.owner()).isEqualTo(odd);
        assertThat(other.events().after(id, 1).get(0)).isEqualTo(event);
        assertThat(other.capabilities().spending(id).providerFailure()).isEqualTo(broken);
        assertThat(ids(RunQuery.all().withOwner(odd).withLabel(odd, odd))).containsExactly(id);
        assertThat(ids(RunQuery.all().withOwner(broken).withLabel(broken, broken)))
                .isEmpty();
        assertThat(other.queries().find(broken)).isEmpty();
    }

    @Test
    void eachRunIsClaimedOnceAndNoOwnerPassesItsLimit() throws Exception {
        IntStream.range(0, 60).forEach(i -> add("owner" + i % 3));

        List<List<Claim>> claimed = atOnce(
                8,
                i -> Stream.generate(() -> either(i).claims().next("a", 15, Long.MAX_VALUE))
                        .takeWhile(Optional::isPresent)
                        .map(Optional::get)
                        .toList());

        assertThat(claimed.stream().flatMap(List::stream).map(Claim::runId))
                .hasSize(45)
                .doesNotHaveDuplicates();
    }

    @Test
    void oneOwnersBacklogDoesNotStarveAnother() {
        List<String> backlog = Stream.generate(() -> add("busy")).limit(5).toList();
        Claim first = claim();
        String late = add("quiet");
        finish(first);

        assertThat(first.runId()).isEqualTo(backlog.get(0));
        assertThat(List.of(claim().runId(), claim().runId())).containsExactly(late, backlog.get(1));
    }

    @Test
    void aRunIsClaimedOnlyByALiveHostWithHeapForIt() {
        add("o");

        assertThat(store.claims().next("a", 9, 1_000)).isEmpty();
        assertThat(store.claims().next("dead", 9, 100_000)).isEmpty();
        assertThat(store.claims().next("a", 9, 100_000)).isPresent();
    }

    @Test
    void theQueueBoundsHoldUnderConcurrencyAndRefusalsLeaveNothing() throws Exception {
        List<String> outcomes = atOnce(16, i -> {
            try {
                SubmitOptions options = SubmitOptions.defaults().withOwner("o" + i % 2);
                either(i).submissions().add("r" + i, REQUEST, options, new RunSubmissions.Bounds(5, 3, Long.MAX_VALUE));
                return options.owner();
            } catch (RequestRefusedException e) {
                return e.code();
            }
        });

        assertThat(outcomes).filteredOn("queue_full"::equals).hasSize(11);
        assertThat(outcomes).filteredOn("o0"::equals).hasSizeBetween(2, 3);
        assertThat(database.rows("payloads"))
                .as("five requests, with instructions")
                .hasSize(10);
    }

    @Test
    void anIdempotencyKeyGivesOneRunPerOwnerEvenWhenTheQueueIsFull() throws Exception {
        SubmitOptions keyed = SubmitOptions.defaults().withIdempotencyKey("k");

        List<String> ids = atOnce(
                8,
                i -> either(i)
                        .submissions()
                        .add("r" + i, REQUEST, keyed, new RunSubmissions.Bounds(1, 1, Long.MAX_VALUE))
                        .runId());

        assertThat(ids).containsOnly(ids.get(0));
        assertThat(database.rows("payloads"))
                .as("one request, with its instruction")
                .hasSize(2);
        assertThat(add(REQUEST, keyed.withOwner("another"))).isNotEqualTo(ids.get(0));
        assertThatThrownBy(() -> add(VALIDATOR.request("Else.").build(), keyed))
                .hasMessageContaining("idempotency_conflict");
    }

    @Test
    void aBudgetIsSpentAtomicallyAcrossHosts() throws Exception {
        String id = add("o");
        assertThat(store.capabilities().reserve(id, 1, 0).outcome()).isEqualTo(Outcome.INACTIVE);
        store.capabilities().activate(claim(), allowance(3, Long.MAX_VALUE), HOUR);

        List<Outcome> outcomes =
                atOnce(50, i -> either(i).capabilities().reserve(id, 1, 10).outcome());

        assertThat(outcomes).filteredOn(Outcome.GRANTED::equals).hasSize(3);
        assertThat(outcomes).containsOnly(Outcome.GRANTED, Outcome.OUT_OF_REQUESTS);
    }

    @Test
    void aCallThatWasTurnedAwayGetsItsRequestBackUpToABound() {
        String id = add("o");
        store.capabilities().activate(claim(), allowance(1, Long.MAX_VALUE), HOUR);

        for (int i = 0; i <= Ledger.MAX_TURNED_AWAY; i++) {
            assertThat(either(i).capabilities().reserve(id, 1, 10).outcome()).isEqualTo(Outcome.GRANTED);
            either(i).capabilities().settle(id, 1, Settlement.of(10, 0, 0).turnedAway());
        }

        assertThat(store.capabilities().reserve(id, 1, 10).outcome()).isEqualTo(Outcome.OUT_OF_REQUESTS);
    }

    @Test
    void moneyIsHeldExactlyAcrossHostsAndARetryPaysForWhatNeverSettled() throws Exception {
        String id = add("o");
        Claim first = claim();
        BigDecimal tenth = new BigDecimal("0.1");
        Model priced = Model.openAi("key", "m").withPrices(Prices.perMillionTokens(BigDecimal.ONE, BigDecimal.ONE));
        TokenLedger.Allowance allowance = new TokenLedger.Allowance(priced, 100, 1_000, new BigDecimal("0.3"));
        store.capabilities().activate(first, allowance, HOUR);
        assertThat(other.capabilities().reserve(id, 1, 1).outcome())
                .as("without prices")
                .isEqualTo(Outcome.SHORT_OF_MONEY);

        List<Outcome> outcomes = atOnce(
                64, i -> either(i).capabilities().reserve(id, 1, 1, tenth).outcome());
        store.capabilities().settle(id, 1, Settlement.of(1, 1, 0).withMoney(tenth, new BigDecimal("0.01")));
        other.endings().finish(first, ended(first, RunReason.HOST_LOST), List.of(), 2);
        other.capabilities().activate(claim(), allowance, HOUR);

        assertThat(outcomes).filteredOn(Outcome.GRANTED::equals).hasSize(3);
        assertThat(store.capabilities().reserve(id, 2, 1, tenth).unspentMoney()).isEqualByComparingTo("0.09");
        assertThat(store.capabilities().spending(id).usage())
                .isEqualTo(Usage.of(3, 3, 0).withCost(new BigDecimal("0.21")));
    }

    private static TokenLedger.Allowance allowance(int requests, long tokens) {
        return new TokenLedger.Allowance(Model.openAi("key", "m"), requests, tokens, null);
    }

    @Test
    void tokensAreHeldThenSettledAndACapabilityEndsByExpiryOrRevocation() {
        String id = add("o");
        Claim claim = claim();
        TokenLedger ledger = other.capabilities();
        ledger.activate(claim, allowance(9, 100), Duration.ZERO);
        assertThat(ledger.isActive(id, 1)).isFalse();
        ledger.activate(claim, allowance(9, 100), HOUR);

        assertThat(ledger.reserve(id, 2, 1).outcome()).isEqualTo(Outcome.INACTIVE);
        assertThat(ledger.reserve(id, 1, 60).outcome()).isEqualTo(Outcome.GRANTED);
        assertThat(ledger.reserve(id, 1, 41).unspentTokens()).isEqualTo(100);
        assertThat(ledger.reserve(id, 1, 40).outcome()).isEqualTo(Outcome.GRANTED);
        store.capabilities().revoke(claim);
        ledger.settle(id, 1, Settlement.of(60, 5, 7));

        assertThat(ledger.reserve(id, 1, 0).outcome()).isEqualTo(Outcome.INACTIVE);
        assertThat(finish(claim).usage()).as("an unsettled call is charged").isEqualTo(Usage.of(2, 45, 7));
    }

    @Test
    void eachCauseOfGoingBackToTheQueueHasItsOwnBoundAndUsesUpNoRetry() {
        String id = add("o");
        for (RequeueCause why : RequeueCause.values()) {
            for (int i = 0; i < why.most(); i++) {
                Claim claim = claim();
                RunResult failed = ended(claim, RunReason.SANDBOX_FAILED);
                assertThat(other.endings().putBack(claim, why, failed, List.of()))
                        .hasValueSatisfying(
                                update -> assertThat(update.result()).isNull());
                assertThat(other.endings().putBack(claim, why, failed, List.of()))
                        .isEmpty();
            }
        }
        Claim lost = claim();
        other.endings().finish(lost, ended(lost, RunReason.HOST_LOST), List.of(), 2);
        Claim last = claim();
        other.endings().putBack(last, RequeueCause.MOVED, ended(last, RunReason.HOST_LOST), List.of());

        RunResult result = store.queries().find(id).orElseThrow();
        assertThat(result.reason()).contains(RunReason.HOST_LOST);
        assertThat(result.attempt()).isEqualTo(RequeueCause.MOVED.most() + RequeueCause.NOT_STARTED.most() + 2);
    }

    @Test
    void aCancelledRunDoesNotGoBackToTheQueue() {
        String id = add("o");
        Claim claim = claim();
        other.endings().cancel(id);

        store.endings().putBack(claim, RequeueCause.MOVED, ended(claim, RunReason.HOST_LOST), List.of());

        assertThat(store.queries().find(id).orElseThrow().reason()).contains(RunReason.CANCELLED);
    }

    @Test
    void aStaleClaimChangesNothingAndARetryKeepsTheBudget() {
        String id = add("o");
        Claim stale = claim();
        store.capabilities().activate(stale, allowance(2, 100), HOUR);
        store.capabilities().reserve(id, 1, 0);
        other.endings().finish(stale, ended(stale, RunReason.HOST_LOST), List.of(), 2);
        assertThat(store.capabilities().isActive(id, 1)).isFalse();
        Claim retry = claim();
        other.capabilities().activate(retry, allowance(2, 100), HOUR);
        RunEvent late = RunEvent.of(id, 3, Instant.EPOCH, "late", "", Map.of());

        assertThat(store.capabilities().activate(stale, allowance(2, 100), HOUR))
                .isFalse();
        assertThat(store.events().append(stale, List.of(late))).isFalse();
        assertThat(store.endings().finish(stale, ended(stale, RunReason.VERIFIED), List.of(late), 2))
                .isEmpty();
        store.capabilities().revoke(stale);

        assertThat(other.capabilities().reserve(id, 2, 0).outcome()).isEqualTo(Outcome.GRANTED);
        assertThat(other.capabilities().reserve(id, 2, 0).outcome()).isEqualTo(Outcome.OUT_OF_REQUESTS);
        other.endings().finish(retry, ended(retry, RunReason.HOST_LOST), List.of(), 2);
        assertThat(store.queries().find(id).orElseThrow().reason()).contains(RunReason.HOST_LOST);
        assertThat(store.events().after(id, 0))
                .extracting(RunEvent::type)
                .containsExactly("queued", "queued", "finished");
    }

    @Test
    void cancelRacingClaimAndCompletionGivesOneAnswer() throws Exception {
        for (int round = 0; round < 30; round++) {
            String id = add("o");

            List<Optional<RunUpdate>> update = atOnce(
                    2,
                    i -> i == 0
                            ? other.endings().cancel(id)
                            : store.claims()
                                    .next("a", 1, Long.MAX_VALUE)
                                    .flatMap(claim -> store.endings()
                                            .finish(claim, ended(claim, RunReason.VERIFIED), List.of(), 1)));

            assertThat(update.stream().flatMap(Optional::stream).map(RunUpdate::result))
                    .containsExactly(store.queries().find(id).orElseThrow());
        }
        assertThat(database.rows("owners").get(0)).startsWith("[o, 0, 0,");
    }

    @Test
    void aCancellationThatCameFirstRevokesAndWins() {
        String id = add("o");
        Claim claim = claim();
        store.capabilities().activate(claim, allowance(1, 1), HOUR);

        other.endings().cancel(id);

        assertThat(store.capabilities().isActive(id, 1)).isFalse();
        assertThat(store.capabilities().activate(claim, allowance(1, 1), HOUR)).isFalse();
        assertThat(finish(claim).status()).isEqualTo(RunStatus.CANCELLED);
    }

    @Test
    void anExpiredHostCannotRenewAndItsRunsAndSandboxesAreFound() {
        add("o");
        Claim claim = claim();
        SandboxRecord orphan = new SandboxRecord("s1", "agent", claim.runId(), "e", "fake", "a", null);
        store.sandboxes().put(orphan);
        store.sandboxes().put(new SandboxRecord("s2", "managed", null, "e", "another-backend", "a", null));
        other.hosts().expire(other.hosts().now());
        assertThat(other.claims().lost()).isEmpty();
        assertThat(other.sandboxes().ownOrOrphaned("fake", "b")).isEmpty();

        store.hosts().renew("a", HOUR.negated());
        other.hosts().expire(other.hosts().now());

        assertThat(store.hosts().renew("a", HOUR)).isFalse();
        assertThat(other.claims().lost()).containsExactly(claim);
        assertThat(other.sandboxes().ownOrOrphaned("fake", "b")).containsExactly(orphan);
        assertThat(other.sandboxes().takeTurn("s1", HOUR)).isTrue();
        assertThat(store.sandboxes().takeTurn("s1", HOUR)).isFalse();
    }

    @Test
    void runsAreListedNewestFirstByOwnerStatusAndLabelInPages() {
        List<String> id = IntStream.range(0, 6)
                .mapToObj(i -> add(
                        VALIDATOR
                                .request("x")
                                .label("half", "" + i / 3)
                                .label("third", "" + i % 3)
                                .build(),
                        SubmitOptions.defaults().withOwner("o" + i % 2)))
                .toList();
        store.endings().cancel(id.get(2));
        RunQuery evens = RunQuery.all().withOwner("o0").withLimit(2);

        RunPage first = store.queries().list(evens);
        RunPage last = store.queries().list(evens.withCursor(first.nextCursor().orElseThrow()));

        assertThat(first.runs()).extracting(RunResult::runId).containsExactly(id.get(4), id.get(2));
        assertThat(last.runs()).extracting(RunResult::runId).containsExactly(id.get(0));
        assertThat(last.nextCursor()).isEmpty();
        assertThat(ids(evens.withStatus(RunStatus.QUEUED))).containsExactly(id.get(4), id.get(0));
        assertThat(ids(RunQuery.all().withLabel("third", "1"))).containsExactly(id.get(4), id.get(1));
        assertThat(ids(RunQuery.all().withLabel("third", "1").withLabel("half", "0")))
                .containsExactly(id.get(1));
        assertThatThrownBy(() -> ids(evens.withCursor("1 OR 1"))).hasMessageContaining("not a cursor");
    }

    @Test
    void aCursorTellsNothingOfOtherOwnersAndOutlivesItsRun() throws Exception {
        String oldest = add("alice");
        add("bob");
        Thread.sleep(2); // Submissions are timed in milliseconds.
        String middle = add("alice");
        add("alice");
        RunQuery pages = RunQuery.all().withOwner("alice").withLimit(2);
        RunPage first = store.queries().list(pages);
        String cursor = first.nextCursor().orElseThrow();

        assertThat(cursor)
                .isEqualTo(first.runs().get(1).submittedAt().orElseThrow().toEpochMilli() + "." + middle);

        store.endings().cancel(middle);
        Thread.sleep(2);
        store.retention().deleteOlderThan(Duration.ZERO);

        assertThat(store.queries().find(middle)).isEmpty();
        assertThat(ids(pages.withCursor(cursor))).containsExactly(oldest);
    }

    @Test
    void retentionDeletesAllOfAnOldRunAndNothingOfAnother() throws Exception {
        for (int i = 0; i < 102; i++) {
            add(VALIDATOR.request("x").label("k", "v").build(), SubmitOptions.defaults());
            Claim claim = claim();
            store.capabilities().activate(claim, allowance(1, 1), HOUR);
            finish(claim);
        }
        String recent = add("o");
        finish(claim());
        String queued = add("o");
        database.execute(
                "UPDATE rivumi_runs SET finished_at = 1 WHERE owner = 'default'",
                "UPDATE rivumi_runs SET created_at = 1");

        store.retention().deleteOlderThan(HOUR);

        assertThat(ids(RunQuery.all())).containsExactly(queued, recent);
        assertThat(database.rows("labels")).isEmpty();
        assertThat(database.rows("capabilities")).isEmpty();
        assertThat(database.rows("events")).hasSize(3);
        assertThat(database.rows("payloads"))
                .as("one result and one request, each with its instruction")
                .hasSize(4);
    }

    String add(String owner) {
        return add(REQUEST, SubmitOptions.defaults().withOwner(owner));
    }

    String add(RunRequest request, SubmitOptions options) {
        return store.submissions()
                .add(UUID.randomUUID().toString(), request, options, ROOMY)
                .runId();
    }

    Claim claim() {
        return store.claims().next("a", 100, Long.MAX_VALUE).orElseThrow();
    }

    private RunResult finish(Claim claim) {
        return store.endings()
                .finish(claim, ended(claim, RunReason.VERIFIED), List.of(), 1)
                .orElseThrow()
                .result();
    }

    private static RunResult ended(Claim claim, RunReason reason) {
        return RunResult.builder(claim.runId()).reason(reason).build();
    }

    private List<String> ids(RunQuery query) {
        return other.queries().list(query).runs().stream().map(RunResult::runId).toList();
    }

    private Store either(int i) {
        return i % 2 == 0 ? store : other;
    }

    static <T> List<T> atOnce(int count, IntFunction<T> work) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(count);
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> result : pool.invokeAll(IntStream.range(0, count)
                    .<Callable<T>>mapToObj(i -> () -> work.apply(i))
                    .toList())) {
                results.add(result.get());
            }
            return results;
        } finally {
            pool.shutdownNow();
        }
    }
}
