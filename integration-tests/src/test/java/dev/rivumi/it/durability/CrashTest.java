package dev.rivumi.it.durability;

import static dev.rivumi.it.durability.Hosts.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** G10: a real JVM is killed with SIGKILL, with a run at every step of the lifecycle. */
class CrashTest {
    @TempDir
    Path folder;

    @AutoClose
    final ScriptedModel model = ScriptedModel.start().otherwise(Reply.text("hi"));

    @AutoClose
    SandboxProvider local;

    @BeforeEach
    void openBackend() {
        local = Hosts.local(folder);
    }

    @Test
    void onSqlite() throws Exception {
        killAtEveryStep(folder.resolve("state").toString());
    }

    @Test
    @Tag("postgres")
    void onPostgres() throws Exception {
        killAtEveryStep(Hosts.newPostgresSchema());
    }

    @Test
    void theNextStartSweepsAKilledHostsTemporaryStoreAndLeavesALiveHostsAlone() throws Exception {
        try (ChildJvm child = new ChildJvm(folder, StuckHost.class, "", modelUrl(), "during-agent-1")) {
            child.awaitReports("queued", 1);
            List<String> sandboxes = firstWords(child.reports("sandbox"));
            startAndCloseAHost();
            assertThat(folder).isDirectoryContaining("glob:**/rivumi-store-*");
            assertThat(Hosts.sandboxIds(local)).contains(sandboxes.get(sandboxes.size() - 1));

            child.kill();
            startAndCloseAHost();

            assertThat(folder).isDirectoryNotContaining("glob:**/rivumi-store-*");
            assertThat(Hosts.sandboxIds(local)).doesNotContainAnyElementsOf(sandboxes);
        }
    }

    private void killAtEveryStep(String store) throws Exception {
        String[] arguments = Stream.concat(Stream.of(store, modelUrl()), StuckHost.STEPS.stream())
                .toArray(String[]::new);
        CompletableFuture<AgentContext> neighboursRun = new CompletableFuture<>();
        CompletableFuture<AgentOutcome> neighboursEnd = new CompletableFuture<>();
        Rivumi.Builder live = Hosts.builder(local, modelUrl()).maxRunning(1).agent(context -> {
            neighboursRun.complete(context);
            return neighboursEnd.get();
        });
        try (AutoCloseable pool = Hosts.useStore(live, store);
                Rivumi neighbour = live.build()) {
            // Its one place is taken, so the child claims every later run.
            RunHandle untouched = neighbour.submit(neighbour.request("Wait.").build());
            URI gateway = neighboursRun.get().gatewayUrl();
            try (ChildJvm child = new ChildJvm(folder, StuckHost.class, arguments)) {
                child.awaitReports("queued", 1);
                List<List<String>> tokens = child.reports("token");
                assertThat(tokens)
                        .as("control: the tokens of the two runs whose agent has not ended work")
                        .filteredOn(token -> Hosts.callModel(gateway, token.get(1), "before") == 200)
                        .hasSize(2);
                List<ProcessHandle> processes = child.descendants();
                assertThat(processes).isNotEmpty();
                assertThat(Hosts.sandboxIds(local)).containsAnyElementsOf(firstWords(child.reports("sandbox")));

                child.kill();

                for (List<String> stuck : child.reports("stuck")) {
                    RunResult result = endedOnce(neighbour, stuck.get(0));
                    assertThat(result.reason()).as(stuck.get(1)).contains(RunReason.HOST_LOST);
                    assertThat(result.cleanup()).as(stuck.get(1)).isEqualTo(new Cleanup(true, true));
                }
                for (List<String> token : tokens) {
                    assertThat(Hosts.callModel(gateway, token.get(1), "after")).isGreaterThanOrEqualTo(400);
                }
                assertThat(model.requestCount()).isEqualTo(2);
                await().untilAsserted(() -> assertThat(Hosts.sandboxIds(local))
                        .doesNotContainAnyElementsOf(firstWords(child.reports("sandbox"))));
                assertThat(processes)
                        .noneMatch(process -> process.info().command().isPresent());

                Sandbox neighbours = neighboursRun.get().sandbox();
                assertThat(neighbours.run(Command.of("true")).succeeded()).isTrue();
                neighboursEnd.complete(AgentOutcome.answered(""));
                assertThat(untouched.await().reason()).contains(RunReason.UNCHECKED);
                for (String kind : List.of("finished", "queued")) {
                    assertThat(endedOnce(neighbour, child.reports(kind).get(0).get(0))
                                    .reason())
                            // The queued run falls to the neighbour, whose agent edits nothing.
                            .contains(kind.equals("queued") ? RunReason.NO_CHANGES : RunReason.VERIFIED);
                }
                assertThat(neighbour.list(RunQuery.all()).runs()).hasSize(StuckHost.STEPS.size() + 3);
            } finally {
                neighboursEnd.cancel(false);
            }
        }
    }

    private static RunResult endedOnce(Rivumi rivumi, String runId) {
        RunHandle run = rivumi.find(runId).orElseThrow();
        RunResult result = run.await();
        assertThat(run.events(0, Hosts.LEASE))
                .extracting(RunEvent::type)
                .containsOnlyOnce(RunEvent.FINISHED)
                .endsWith(RunEvent.FINISHED);
        return result;
    }

    private void startAndCloseAHost() {
        String usual = System.setProperty("java.io.tmpdir", folder.toString());
        try {
            Rivumi.builder().backend(local).build().close();
        } finally {
            System.setProperty("java.io.tmpdir", usual);
        }
    }

    private static List<String> firstWords(List<List<String>> reports) {
        return reports.stream().map(words -> words.get(0)).toList();
    }

    private String modelUrl() {
        return model.baseUrl().toString();
    }
}
