package dev.rivumi.it.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.client.RivumiClient;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunPage;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.Runs;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.server.RivumiServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What code written against {@link Runs} may rely on, with whole local runs, embedded and over HTTP alike. */
class RunsContractTest {
    private static final String HANG = "sleep 600";
    private static final Duration LONG = Duration.ofMinutes(2);

    private static Rivumi rivumi;
    private static RivumiServer server;
    private static RivumiClient client;

    @BeforeAll
    static void start() throws IOException {
        rivumi = Rivumi.builder()
                .backend("local")
                .model(Model.openAi("made-up", "unused").withBaseUrl("http://127.0.0.1:1/v1"))
                .agent(RunsContractTest::runInstruction)
                .drainTimeout(Duration.ZERO)
                .build();
        server = RivumiServer.builder(rivumi)
                .key(SubmitOptions.DEFAULT_OWNER, "key")
                .start();
        client = RivumiClient.builder(server.url(), "key")
                .httpClient(Description.checkingClient())
                .build();
    }

    @AfterAll
    static void stop() {
        client.close();
        server.close();
        rivumi.close();
    }

    private static AgentOutcome runInstruction(AgentContext context) {
        return AgentOutcome.of(context.sandbox().run(Command.of("sh", "-c", context.instruction())));
    }

    @Nested
    class Embedded extends Contract {
        Embedded() {
            super(rivumi);
        }
    }

    @Nested
    class OverHttp extends Contract {
        OverHttp() {
            super(client);
        }
    }

    abstract static class Contract {
        private final Runs runs;

        Contract(Runs runs) {
            this.runs = runs;
        }

        @Test
        void aRunGivesItsEventsAndChanges(@TempDir Path folder) throws IOException {
            Files.writeString(folder.resolve("a b.txt"), "old\r\n");
            Files.writeString(folder.resolve("gone.txt"), "gone\n");
            List<RunEvent> seen = new ArrayList<>();
            RunRequest request = runs.request("rm gone.txt; sed -i 's/old/new/' *.txt; cksum < blob")
                    .file("a b.txt", "old\r\n")
                    .file("gone.txt", "gone\n")
                    .file(SourceFile.binary("blob", new byte[] {0, -1}))
                    .allow("*.txt")
                    .check("python3", "-m", "compileall", "-q", ".")
                    .build();
            RunResult result = runs.run(request, seen::add);
            result.changes().applyTo(folder);

            assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
            assertThat(result)
                    .isEqualTo(rivumi.find(result.runId()).orElseThrow().current());
            assertThat(Files.readString(folder.resolve("a b.txt"))).isEqualTo("new\r\n");
            assertThat(folder.resolve("gone.txt")).doesNotExist();
            assertThat(seen)
                    .extracting(RunEvent::sequence)
                    .isEqualTo(LongStream.rangeClosed(1, seen.size()).boxed().toList());
            seen.forEach(event -> Description.checkEvent(event.toJson()));

            RunHandle found = runs.find(result.runId()).orElseThrow();
            found.cancel();
            assertThat(found.events(2, Duration.ZERO)).isEqualTo(seen.subList(2, seen.size()));
            assertThat(found.events(seen.size(), Duration.ofDays(1))).isEmpty();
            assertThat(found.follow(seen.size(), seen::remove)).isEqualTo(result);
        }

        @Test
        void aWaitThatEndsLeavesTheRunAndCancellingEndsIt() {
            RunHandle run = runs.submit(runs.request(HANG).build());
            long seen = 0;
            while (!run.events(seen++, LONG).get(0).type().equals(RunEvent.AGENT_STARTED)) {
                assertThat(run.current().status().isTerminal()).isFalse();
            }
            run.result().cancel(true);
            assertThat(run.events(seen, Duration.ofMillis(50))).isEmpty();
            Thread.currentThread().interrupt();
            assertThatThrownBy(run::await).isInstanceOf(CancellationException.class);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(run.current().status()).isEqualTo(RunStatus.RUNNING);

            run.cancel();
            assertThat(run.await().status()).isEqualTo(RunStatus.CANCELLED);
        }

        @Test
        void anInterruptedCallerCancelsTheRunThatItAloneKnows() {
            List<String> ids = new ArrayList<>();
            assertThatThrownBy(() -> runs.run(runs.request(HANG).build(), event -> {
                        ids.add(event.runId());
                        Thread.currentThread().interrupt();
                    }))
                    .isInstanceOf(CancellationException.class);

            assertThat(Thread.interrupted()).isTrue();
            assertThat(runs.find(ids.get(0)).orElseThrow().await().status()).isEqualTo(RunStatus.CANCELLED);
        }

        @Test
        void theHostsPolicyDecidesWithEveryProblem() {
            RunRequest request = RequestValidator.of(RequestPolicy.defaults().leftToServer())
                    .request("true")
                    .check("rm", "-r", ".")
                    .model("unlisted")
                    .build();

            assertThatExceptionOfType(RequestRefusedException.class)
                    .isThrownBy(() -> runs.submit(request))
                    .satisfies(refusal -> assertThat(refusal.problems())
                            .extracting(problem -> problem.code() + problem.field())
                            .containsExactlyInAnyOrder("check_argv_not_allowed/checks/0", "model_not_allowed/model"));
        }

        @Test
        void anIdempotencyKeyOfAnyTextStartsOneRun() {
            SubmitOptions once = SubmitOptions.defaults().withIdempotencyKey(" 鍵 " + UUID.randomUUID());
            RunHandle first = runs.submit(runs.request("true").build(), once);

            assertThat(runs.submit(runs.request("true").build(), once).id()).isEqualTo(first.id());
            assertThatThrownBy(() -> runs.submit(runs.request("false").build(), once))
                    .hasMessageStartingWith("idempotency_conflict");
        }

        @Test
        void listsAreFilteredAndPaged() {
            String name = "a=b&c +é";
            String value = UUID.randomUUID() + " %2F;#";
            List<String> ids = Stream.of("true", "false", "true")
                    .map(script -> runs.run(
                                    runs.request(script).label(name, value).build())
                            .runId())
                    .toList();
            RunQuery query = RunQuery.all().withLabel(name, value).withLimit(2);
            RunPage first = runs.list(query);
            RunPage second = runs.list(query.withCursor(first.nextCursor().orElseThrow()));

            assertThat(first.runs()).extracting(RunResult::runId).containsExactly(ids.get(2), ids.get(1));
            assertThat(second.runs()).extracting(RunResult::runId).containsExactly(ids.get(0));
            assertThat(second.nextCursor()).isEmpty();
            assertThat(runs.list(query.withStatus(RunStatus.FAILED)).runs())
                    .extracting(RunResult::runId)
                    .containsExactly(ids.get(1));
            assertThat(runs.list(query.withOwner("nobody")).runs()).isEmpty();
            assertThatThrownBy(() -> runs.list(query.withCursor("made-up")))
                    .isInstanceOf(IllegalArgumentException.class);
        }

        @ParameterizedTest
        @ValueSource(strings = {"never", "", "..", "a/events", "a?b"})
        void anUnknownIdFindsNothing(String id) {
            assertThat(runs.find(id)).isEmpty();
        }
    }
}
