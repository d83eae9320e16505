package dev.rivumi.it.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.request.RequestPolicy;
import dev.rivumi.run.RunReason;
import dev.rivumi.testkit.FakeRun;
import dev.rivumi.testkit.FakeRuns;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Slow, endless and many clients. */
class CrowdTest extends ApiFixture {
    private static final String LARGE = " ".repeat(2 << 20) + REQUEST;

    @Test
    void hundredsOfStreamsAndWaitersStarveNobody() throws IOException {
        runOf("alice");
        List<RawCall> waiters = new ArrayList<>();
        for (int i = 0; i < 256; i++) {
            assertThat(raw("GET", "/v1/runs/run-1/events", ALICE).head().status())
                    .isEqualTo(200);
            waiters.add(waiter());
        }
        await().until(() -> runs.submitted().size() == 257);

        assertThat(get("/v1/runs/run-1/events", ALICE).refusal()).isEqualTo("429 server_busy");
        assertThat(get("/healthz").status()).isEqualTo(200);
        assertThat(submit("", REQUEST, ALICE).status()).isEqualTo(202);
        assertThat(raw("GET", "/v1/runs/" + runOf("bob").id() + "/events", BOB)
                        .head()
                        .status())
                .isEqualTo(200);
        runs.close();
        assertThat(waiters)
                .allSatisfy(waiter -> assertThat(waiter.head().status()).isEqualTo(200));
    }

    @Test
    void stalledClientsWithoutAKeyHoldNoThreadAndTheOldestMakeRoom() throws IOException {
        restart(runs, builder -> builder.idleTimeout(Duration.ofHours(1)));
        FakeRun run = runOf("alice");
        RawCall stream = raw("GET", "/v1/runs/run-1/events", ALICE);
        stream.head();
        int threads = Thread.activeCount();
        RawCall oldest = raw("POST", "/v1/runs", CHUNKED);
        oldest.answer();
        for (int i = 0; i < 1_030; i++) {
            assertThat(raw("POST", "/v1/runs", CHUNKED).head().status()).isEqualTo(401);
        }

        assertThat(Thread.activeCount() - threads).isLessThan(200);
        await().untilAsserted(() -> assertThatIOException().isThrownBy(() -> oldest.sendChunk(" ")));
        assertThat(submit("", REQUEST, ALICE).status()).isEqualTo(202);
        run.cancel();
        await().pollInterval(Duration.ofMillis(1)).until(() -> stream.line().equals("event: finished"));
    }

    @Test
    void oneOwnersStalledUploadsLeaveRoomForAnother() throws IOException {
        restart(runs, builder -> builder.idleTimeout(Duration.ofHours(1)));
        for (int i = 0; i < 256; i++) {
            assertThat(raw("POST", "/v1/runs", ALICE, JSON, CHUNKED, "Expect: 100-continue")
                            .head()
                            .status())
                    .isEqualTo(100);
        }

        assertThat(submit("", REQUEST, ALICE).refusal()).isEqualTo("429 server_busy");
        assertThat(submit("", REQUEST, BOB).status()).isEqualTo(202);
    }

    @Test
    void largeBodiesTakeTurnsInTheHeapWhileSmallOnesPass() throws IOException {
        restart(runs, builder -> builder.maxHeapBytes(1 << 20));
        // More than the sockets' buffers take, so the server has read past its bound when this returns.
        RawCall first = raw("POST", "/v1/runs", ALICE, JSON, CHUNKED).sendChunk(" ".repeat(64 << 20));
        RawCall second = raw("POST", "/v1/runs", BOB, JSON, CHUNKED);
        second.sendChunk(" ".repeat(80 << 10) + REQUEST).sendChunk("");

        assertThat(submit("", REQUEST, BOB).status()).isEqualTo(202);
        await().during(Duration.ofMillis(500)).until(() -> !second.answered());
        assertThat(first.sendChunk(REQUEST).sendChunk("").answer().status()).isEqualTo(202);
        assertThat(second.answer().status()).isEqualTo(202);
    }

    @Test
    void aClientThatDoesNotReadALargeResultHoldsItsShareUntilItIsDropped() throws Exception {
        restart(runs, builder -> builder.maxHeapBytes(1 << 20).idleTimeout(Duration.ofHours(1)));
        runOf("alice")
                .become(FakeRuns.result(RunReason.VERIFIED)
                        .patch("x".repeat(32 << 20))
                        .build());

        assertThat(raw("GET", "/v1/runs/run-1", ALICE).head().status()).isEqualTo(200);
        assertThat(get("/v1/runs/run-1", ALICE).refusal()).isEqualTo("429 server_busy");

        opened.get(0).close();
        restart(runs, builder -> builder.maxHeapBytes(1 << 20).idleTimeout(Duration.ofSeconds(1)));
        assertThat(raw("GET", "/v1/runs/run-1", ALICE).head().status()).isEqualTo(200);
        await().ignoreExceptions().until(() -> submit("", LARGE, ALICE).status() == 202);
    }

    @Test
    void aBodyThatStallsOrTricklesIsRefused() throws IOException {
        restart(runs, builder -> builder.idleTimeout(Duration.ofSeconds(1)));
        RawCall stalled = raw("POST", "/v1/runs", ALICE, JSON, CHUNKED);
        RawCall trickling = raw("POST", "/v1/runs", ALICE, JSON, CHUNKED);
        await().until(() -> trickling.answered() || trickling.sendChunk(" ").answered());

        assertThat(trickling.answer().refusal()).isEqualTo("408 request_timeout");
        assertThat(stalled.answer().refusal()).isEqualTo("408 request_timeout");
    }

    @Test
    void anEndlessBodyIsCutOff() throws IOException {
        restart(runs.policy(RequestPolicy.narrow()), builder -> builder.idleTimeout(Duration.ofSeconds(1)));
        RawCall endless = raw("POST", "/v1/runs", ALICE, JSON, CHUNKED);
        String piece = " ".repeat(64 << 10);

        assertThatThrownBy(() -> {
                    while (true) {
                        endless.sendChunk(piece);
                    }
                })
                .isInstanceOf(IOException.class);
    }
}
