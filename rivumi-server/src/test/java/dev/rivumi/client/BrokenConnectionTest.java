package dev.rivumi.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.server.RivumiServer;
import dev.rivumi.testkit.FakeRun;
import dev.rivumi.testkit.FakeRuns;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real client and server, with a network between them that fails. */
class BrokenConnectionTest {
    private final FakeRuns runs = new FakeRuns().otherwise(request -> FakeRuns.running());

    @AutoClose
    private RivumiServer server;

    @BeforeEach
    void start() throws IOException {
        server = RivumiServer.builder(runs).key("default", "key").start();
    }

    @Test
    void aSubmissionWhoseAnswerIsLostStartsOneRun() throws IOException {
        try (CuttingProxy proxy = new CuttingProxy(server.url(), "HTTP/1.1 202", 1, 3);
                RivumiClient client = RivumiClient.builder(proxy.uri(), "key").build()) {
            RunHandle run = client.submit(client.request("Work.").build());

            assertThat(proxy.cuts).hasValue(3);
            assertThat(runs.submitted()).extracting(FakeRun::id).containsExactly(run.id());
        }
    }

    @Test
    void aSubmissionThatIsNeverAnsweredNamesTheKeyThatFindsItsRun() throws IOException {
        try (CuttingProxy proxy = new CuttingProxy(server.url(), "HTTP/1.1 202", 1, Integer.MAX_VALUE);
                RivumiClient client = RivumiClient.builder(proxy.uri(), "key")
                        .retryFor(Duration.ofMillis(200))
                        .build()) {
            assertThatThrownBy(() -> client.submit(client.request("Work.").build()))
                    .hasMessageStartingWith("unavailable")
                    .hasMessageContaining(
                            runs.submitted().get(0).options().idempotencyKey().orElseThrow());
            assertThat(runs.submitted()).hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\nevent: ", "\"message\"", "}}\n\n"})
    void eventsCutInTheMiddleResumeWithNoGapOrRepeat(String cutAt) throws IOException {
        FakeRun run = runs.submit(runs.request("Work.").build());
        for (int i = 0; i < 9; i++) {
            run.emit(RunEvent.AGENT_PROGRESS, "step " + i + " é\r\n\ndata: forged", Map.of());
        }
        run.cancel();
        List<RunEvent> expected = new ArrayList<>();
        run.follow(0, expected::add);

        try (CuttingProxy proxy = new CuttingProxy(server.url(), cutAt, 3, Integer.MAX_VALUE);
                RivumiClient client = RivumiClient.builder(proxy.uri(), "key").build()) {
            List<RunEvent> seen = new ArrayList<>();
            RunResult result = client.find(run.id()).orElseThrow().follow(0, seen::add);

            assertThat(seen).hasSize(12).isEqualTo(expected);
            assertThat(result).isEqualTo(run.current());
            assertThat(proxy.cuts.get()).isGreaterThanOrEqualTo(5);
        }
    }

    @Test
    void aStreamThatNeverGetsAnywhereIsGivenUp() throws IOException {
        FakeRun run = runs.submit(runs.request("Work.").build());
        try (CuttingProxy proxy = new CuttingProxy(server.url(), "\nevent: ", 1, Integer.MAX_VALUE);
                RivumiClient client = RivumiClient.builder(proxy.uri(), "key")
                        .retryFor(Duration.ofMillis(300))
                        .build()) {
            RunHandle handle = client.find(run.id()).orElseThrow();

            assertThatThrownBy(() -> handle.follow(0, event -> {})).hasMessageContaining("Gave up on");
        }
    }

    @Test
    void eventsAndFuturesResumeAcrossARestart() throws Exception {
        try (RivumiClient client = RivumiClient.builder(server.url(), "key").build()) {
            RunHandle handle = client.submit(client.request("Work.").build());
            CompletableFuture<RunResult> result = handle.result();
            BlockingQueue<Long> seen = new LinkedBlockingQueue<>();
            CompletableFuture<RunResult> followed =
                    CompletableFuture.supplyAsync(() -> handle.follow(0, event -> seen.add(event.sequence())));
            assertThat(List.of(seen.take(), seen.take())).containsExactly(1L, 2L);

            server.close();
            runs.submitted().get(0).emit(RunEvent.AGENT_PROGRESS, "While nobody listened.", Map.of());
            server = RivumiServer.builder(runs)
                    .key("default", "key")
                    .port(server.url().getPort())
                    .start();
            assertThat(seen.take()).isEqualTo(3L);
            handle.cancel();

            assertThat(followed.get()).isEqualTo(result.get());
            assertThat(seen).containsExactly(4L);
        }
    }

    @Test
    void manyFuturesShareFewThreadsAndAllComplete() {
        try (RivumiClient client = RivumiClient.builder(server.url(), "key").build()) {
            RunHandle handle = client.submit(client.request("Work.").build());
            int before = Thread.activeCount();
            List<CompletableFuture<RunResult>> futures =
                    Stream.generate(handle::result).limit(1_000).toList();

            assertThat(Thread.activeCount() - before).isLessThan(200);
            runs.submitted().get(0).cancel();
            assertThat(futures)
                    .allSatisfy(future -> assertThat(future.get().status()).isEqualTo(RunStatus.CANCELLED));
        }
    }

    @Test
    void closingEndsWaitsAndLeavesTheRun() throws Exception {
        RivumiClient client = RivumiClient.builder(server.url(), "key").build();
        RunHandle handle = client.submit(client.request("Work.").build());
        CompletableFuture<RunResult> result = handle.result();

        assertThatThrownBy(() -> handle.follow(0, event -> client.close())).hasMessageContaining("client is closed");
        assertThatThrownBy(result::get).hasMessageContaining("client is closed");
        assertThat(runs.submitted().get(0).current().status()).isEqualTo(RunStatus.RUNNING);
    }
}
