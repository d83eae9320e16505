package dev.rivumi.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Request and token budgets, output caps and revocation. */
class BudgetTest extends GatewayFixture {
    @Test
    void ofFiftyCallsAtOnceOnTwoGatewaysExactlyThreeReachTheProvider() throws IOException {
        beginRun(3, Long.MAX_VALUE);
        List<Wire> wires = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
            if (i % 25 == 0) {
                start(builder());
            }
            wires.add(connect());
        }
        for (Wire wire : wires) {
            post(wire, CHAT, HELLO);
        }
        List<Integer> statuses = new ArrayList<>();
        for (Wire wire : wires) {
            statuses.add(wire.read().status());
        }

        assertThat(statuses)
                .containsOnly(200, 400)
                .filteredOn(status -> status == 200)
                .hasSize(3);
        assertThat(provider.requests).hasSize(3);
    }

    @Test
    void aSpentBudgetIsRefusedInTheWayThatStopsEveryCli() throws IOException {
        for (long[] budget : new long[][] {{0, 500_000}, {10, 5}}) {
            beginRun((int) budget[0], budget[1]);
            for (String path : List.of(CHAT, RESPONSES, MESSAGES)) {
                Wire.Message reply = call(path, "{}");
                assertThat(reply.status()).isEqualTo(400);
                assertThat(reply.headers()).containsEntry("x-should-retry", "false");
                assertThat(reply.json().at("/error/type").asText()).isEqualTo("billing_error");
                assertThat(reply.body()).doesNotContainPattern("\\d");
            }
            assertThat(account.isExhausted()).isTrue();
        }
        assertThat(provider.requests).isEmpty();
        assertThat(events).extracting(GatewayEvent::kind).containsOnly(GatewayEvent.Kind.BUDGET_EXHAUSTED);
    }

    @Test
    void usingTheLastRequestIsNotYetExhaustion() throws IOException {
        beginRun(1, Long.MAX_VALUE);
        assertThat(call(CHAT, HELLO).status()).isEqualTo(200);
        assertThat(account.isExhausted()).isFalse();
    }

    @Test
    void addsACapOrKeepsTheLowestThatIsThere() throws IOException {
        assertThat(forwarded(CHAT, "{}").path("max_tokens").asInt()).isEqualTo(16_384);
        assertThat(forwarded(RESPONSES, "{'max_output_tokens':null}")
                        .path("max_output_tokens")
                        .asInt())
                .isEqualTo(32_000);
        assertThat(forwarded(MESSAGES, "{'max_tokens':128000}")
                        .path("max_tokens")
                        .asInt())
                .isEqualTo(32_000);
        assertThat(forwarded(MESSAGES, "{'max_tokens':0}").path("max_tokens").asInt(-1))
                .isZero();
        assertThat(forwarded(CHAT, "{'max_tokens':99999,'max_completion_tokens':50}"))
                .hasToString(json("{'model':'m','max_tokens':50}"));
        assertThat(forwarded(CHAT, "{'max_tokens':50}").has("max_completion_tokens"))
                .isFalse();
    }

    @Test
    void lowersTheThinkingBudgetWithTheCap() throws IOException {
        String request = "{'max_tokens':32000,'thinking':{'type':'enabled','budget_tokens':31999}}";
        start(builder(anthropic().withOutputCap(8_192)));
        JsonNode lowered = forwarded(MESSAGES, request);
        assertThat(lowered.path("max_tokens").asInt()).isEqualTo(8_192);
        assertThat(lowered.at("/thinking/budget_tokens").asInt()).isEqualTo(8_191);

        beginRun(10, 1_000);
        assertThat(forwarded(MESSAGES, request).path("thinking")).hasToString(json("{'type':'disabled'}"));
    }

    @Test
    void aCallThatAsksForMoreThanTheBudgetGetsWhatIsLeft() throws IOException {
        beginRun(10, 5_000);
        String request = "{'max_tokens':128000,'system':'" + "word ".repeat(800) + "'}";

        assertThat(forwarded(MESSAGES, request).path("max_tokens").asInt()).isBetween(3_900, 4_000);
    }

    @Test
    void aReplyCutShortByTheBudgetCountsAsExhaustion() throws IOException {
        beginRun(10, 1_000);
        call(CHAT, HELLO);
        assertThat(account.isExhausted()).isFalse();

        provider.answer = (request, wire) ->
                wire.reply(200, CHAT_REPLY.replace(":7", ":" + request.json().path("max_tokens")));
        assertThat(call(CHAT, HELLO).status()).isEqualTo(200);
        assertThat(account.isExhausted()).isTrue();
    }

    @Test
    void callsWaitForTokensThatOthersMerelyHoldAndKeepTheirCap() throws Exception {
        beginRun(10, 70_000);
        AtomicInteger asked = new AtomicInteger();
        start(builder().ledger(new Forwarding() {
            @Override
            public Reservation reserve(String runId, int attempt, long tokens) {
                Reservation reservation = super.reserve(runId, attempt, tokens);
                asked.incrementAndGet();
                return reservation;
            }
        }));
        CountDownLatch release = new CountDownLatch(1);
        provider.answer = (request, wire) -> {
            release.await();
            wire.reply(200, CHAT_REPLY);
        };
        List<Wire> wires = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            wires.add(post(connect(), CHAT, "{'max_tokens':128000}"));
        }
        eventually(() -> asked.get() >= 10);
        assertThat(account.requests()).isEqualTo(2);

        release.countDown();
        for (Wire wire : wires) {
            assertThat(wire.read().status()).isEqualTo(200);
        }
        assertThat(provider.requests)
                .allMatch(sent -> sent.json().path("max_tokens").asInt() == 32_000);
        assertThat(account.isExhausted()).isFalse();
    }

    @Test
    void anImageIsNotMistakenForAMillionTokens() throws IOException {
        beginRun(10, 100_000);
        String image = "{'type':'image','source':{'type':'base64','data':'" + "A".repeat(4 << 20) + "'}}";
        assertThat(call(MESSAGES, "{'messages':[{'content':[" + image + "]}]}").status())
                .isEqualTo(200);
    }

    @Test
    void severalChoicesReserveSeveralCaps() throws IOException {
        beginRun(10, 1_000);
        start(builder(openAi().allowing(SideDoor.MULTIPLE_CHOICES)));
        assertThat(forwarded(CHAT, "{'n':4}").path("max_tokens").asInt()).isBetween(240, 250);
    }

    @Test
    void theReservationIsChargedWhenNoUsageComes() throws IOException {
        String zeros = json("{'usage':{'prompt_tokens':0,'completion_tokens':0}}");
        String negative = json("{'usage':{'prompt_tokens':-900,'completion_tokens':-900}}");
        List<StubServer.Answer> answers = List.of(
                (request, wire) -> wire.stream(DELTA + DONE),
                (request, wire) -> wire.reply(200, "{}", "Content-Type: application/json"),
                (request, wire) -> wire.reply(200, zeros, "Content-Type: application/json"),
                (request, wire) -> wire.reply(200, negative, "Content-Type: application/json"));
        for (StubServer.Answer answer : answers) {
            beginRun(10, 100_000);
            provider.answer = answer;
            call(CHAT, "{'stream':true,'max_tokens':700}");
            assertThat(account.outputTokens()).isEqualTo(700);
            assertThat(account.inputTokens()).isPositive();
        }
    }

    @Test
    void aClientThatHangsUpIsChargedTheReservationAndTheProviderIsLetGo() throws IOException {
        openStalledStream(connect()).close();

        eventually(() -> account.outputTokens() == 16_384);
        assertThat(account.providerFailure()).isEmpty();
        eventually(() -> provider.connections.get(0).isClosed());
    }

    @Test
    void revocationInASharedLedgerCutsTheStreamAndBothHostsRefuseTheNextCall() throws IOException {
        Wire stream = openStalledStream(connect());
        Wire firstHost = connect();
        start(builder());

        account.close();

        assertThat(stream.isCut()).isTrue();
        assertThat(post(firstHost, CHAT, HELLO).read().status()).isEqualTo(401);
        assertThat(call(CHAT, HELLO).status()).isEqualTo(401);
        assertThat(provider.requests).hasSize(1);
    }

    @Test
    void aLedgerThatThrowsRefusesCallsAndCutsStreamsUntilItIsBack() throws IOException {
        Forwarding flaky = new Forwarding();
        start(builder().ledger(flaky));
        Wire stream = openStalledStream(connect());

        flaky.before = () -> {
            throw new IllegalStateException("database is down");
        };
        assertThat(call(CHAT, HELLO).errorCode()).isEqualTo("ledger_unavailable");
        assertThat(stream.isCut()).isTrue();
        assertThat(provider.requests).hasSize(1);

        flaky.before = () -> {};
        openStalledStream(connect());
    }

    @Test
    void aLedgerThatHangsCutsStreamsToo() throws IOException {
        Forwarding hanging = new Forwarding();
        start(builder().ledger(hanging));
        Wire stream = openStalledStream(connect());
        CompletableFuture<Void> back = new CompletableFuture<>();
        closing(() -> back.complete(null));

        hanging.before = back::join;

        assertThat(stream.isCut()).isTrue();
    }

    private JsonNode forwarded(String path, String body) throws IOException {
        assertThat(call(path, body).status()).isEqualTo(200);
        return provider.last().json();
    }

    private class Forwarding implements Ledger {
        volatile Runnable before = () -> {};

        @Override
        public Reservation reserve(String runId, int attempt, long tokens) {
            before.run();
            return ledger.reserve(runId, attempt, tokens);
        }

        @Override
        public void settle(String runId, int attempt, Settlement settlement) {
            ledger.settle(runId, attempt, settlement);
        }

        @Override
        public void markExhausted(String runId, int attempt) {
            ledger.markExhausted(runId, attempt);
        }

        @Override
        public boolean isActive(String runId, int attempt) {
            before.run();
            return ledger.isActive(runId, attempt);
        }
    }
}
