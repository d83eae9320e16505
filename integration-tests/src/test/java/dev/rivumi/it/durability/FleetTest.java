package dev.rivumi.it.durability;

import static dev.rivumi.it.durability.Hosts.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.model.ModelRequest;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Three JVMs share one PostgreSQL while one is killed, one is paused past its lease, and the database crashes. */
@Tag("postgres")
class FleetTest {
    private static final int RUNS = 300;
    private static final int MAX_STEPS = 1;

    @Test
    @Timeout(600)
    void everyRunEndsOnceRunsAtMostOnceAndKeepsItsBudget(@TempDir Path folder) throws Exception {
        String store = Hosts.newPostgresSchema();
        try (ScriptedModel model = ScriptedModel.start().otherwise(Reply.text("hi"));
                SandboxProvider local = Hosts.local(folder)) {
            String modelUrl = model.baseUrl().toString();
            Rivumi.Builder submitOnly = Hosts.builder(local, modelUrl);
            try (ChildJvm killed = new ChildJvm(folder, FleetHost.class, store, modelUrl, "holds");
                    ChildJvm paused = new ChildJvm(folder, FleetHost.class, store, modelUrl, "holds");
                    ChildJvm steady = new ChildJvm(folder, FleetHost.class, store, modelUrl, "");
                    AutoCloseable pool = Hosts.useStore(submitOnly, store);
                    Rivumi front = submitOnly.build()) {
                List<ChildJvm> hosts = List.of(killed, paused, steady);
                hosts.forEach(host -> host.awaitReports("ready", 1));
                List<RunHandle> runs = new ArrayList<>();

                submit(front, runs, 60);
                killed.awaitReports("ran", 3);
                paused.awaitReports("ran", 3);
                killed.kill();
                paused.signal("STOP");
                submit(front, runs, 60);
                // The paused host's runs can end only once its lease has run out.
                await().until(() ->
                        runs.stream().allMatch(run -> run.current().status().isTerminal()));
                assertThat(lostRuns(front, paused)).isNotEmpty();
                int beforeWaking = paused.reports("ran").size();
                paused.signal("CONT");

                submit(front, runs, RUNS - runs.size());
                List<CompletableFuture<RunResult>> results =
                        runs.stream().map(RunHandle::result).toList();
                paused.awaitReports("ran", beforeWaking + 5);
                assertThat(results).as("the restart comes mid-way").anyMatch(result -> !result.isDone());
                restartDatabase();
                await().until(() -> results.stream().allMatch(CompletableFuture::isDone));
                assertThat(paused.finish()).isZero();
                assertThat(steady.finish()).isZero();

                List<List<String>> ran = new ArrayList<>();
                for (ChildJvm host : hosts) {
                    ran.addAll(host.reports("ran"));
                }
                assertThat(ran).extracting(words -> words.get(0)).doesNotHaveDuplicates();
                assertThat(Hosts.sandboxIds(local))
                        .doesNotContainAnyElementsOf(
                                ran.stream().map(words -> words.get(1)).toList());
                List<String> calls =
                        model.requests().stream().map(ModelRequest::body).toList();
                runs.forEach(run -> assertSound(front, run, calls));
                assertThat(lostRuns(front, killed)).isNotEmpty();
                assertThat(runs)
                        .filteredOn(run -> run.await().status() == RunStatus.COMPLETED)
                        .hasSizeGreaterThan(RUNS * 3 / 4);
            }
        }
    }

    private static void submit(Rivumi front, List<RunHandle> runs, int count) {
        IntStream.range(0, count)
                .mapToObj(i -> front.submit(
                        front.request(i % 10 == 0 ? "greedy" : "modest")
                                .allow("a.txt")
                                .maxSteps(MAX_STEPS)
                                .build(),
                        SubmitOptions.defaults().withOwner("owner" + i % 7)))
                .forEach(runs::add);
    }

    private static void assertSound(Rivumi front, RunHandle run, List<String> calls) {
        RunResult result = run.await();
        long reachedProvider =
                calls.stream().filter(body -> body.contains(run.id())).count();

        assertThat(front.find(run.id()).orElseThrow().current())
                .as("a late host overwrites nothing")
                .isEqualTo(result);
        assertThat(run.events(0, Duration.ZERO))
                .extracting(RunEvent::type)
                .containsOnlyOnce(RunEvent.FINISHED)
                .endsWith(RunEvent.FINISHED);
        assertThat(result.usage().modelRequests()).isBetween(reachedProvider, MAX_STEPS + 2L);
        if (result.status() == RunStatus.COMPLETED) {
            assertThat(result.patch()).contains("+" + run.id());
        }
    }

    private static List<RunResult> lostRuns(Rivumi front, ChildJvm host) throws Exception {
        return host.reports("ran").stream()
                .map(words -> front.find(words.get(0)).orElseThrow().current())
                .filter(result -> result.reason().orElse(null) == RunReason.HOST_LOST)
                .toList();
    }

    private static void restartDatabase() throws Exception {
        Process restart = new ProcessBuilder(System.getenv("RIVUMI_TEST_PG_CTL"), "restart", "--mode=immediate")
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(restart.waitFor()).isZero();
    }
}
