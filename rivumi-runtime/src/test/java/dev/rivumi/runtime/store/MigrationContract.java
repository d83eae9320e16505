package dev.rivumi.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.testkit.sandbox.FakeProgram;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.api.Git;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens what the release of schema version 1 left: an ended, a running and two queued runs. */
abstract class MigrationContract {
    private static final String ENDED = "b3db5963-8f89-4523-8e93-b22c035917eb";
    private static final String RUNNING = "b8edf055-a45e-415d-ba65-2ce77b3cd57f";
    private static final String QUEUED = "e283bded-99ba-4ff3-933b-2c5953509098";
    private static final String BOBS = "aacbc322-e24f-4ffd-850b-77080608d88f";
    private static final int COPIES = 120;
    private static final RequestValidator VALIDATOR =
            RequestValidator.of(RequestPolicy.builder().models(List.of("m")).build());

    @TempDir
    Path folder;

    @TempDir
    Path scratch;

    TestDatabase database;

    abstract TestDatabase newDatabase() throws Exception;

    @BeforeEach
    void load() throws Exception {
        database = newDatabase();
        database.loadFirstSchema();
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void resultsEventsAndLabelsAreAllThere() {
        try (Store store = database.open()) {
            RunResult result = store.queries().find(ENDED).orElseThrow();

            assertThat(store.id()).isEqualTo("f463deb0-bf09-4661-8703-f0cb56153ecf");
            assertThat(result.reason()).contains(RunReason.VERIFIED);
            assertThat(result.patch()).endsWith("-broken\n+fixed\n");
            assertThat(result.changedFiles()).containsExactly("src/a.txt");
            assertThat(store.events().after(ENDED, 0)).hasSize(10);
            assertThat(store.queries().list(RunQuery.all()).runs())
                    .extracting(RunResult::runId)
                    .containsExactly(BOBS, QUEUED, RUNNING, ENDED);
            assertThat(store.queries()
                            .list(RunQuery.all().withLabel("ticket", "T-2"))
                            .runs())
                    .extracting(RunResult::runId)
                    .containsExactly(QUEUED);
        }
    }

    @Test
    void unfinishedRunsGoOnEvenInAStoreThatIsNowTooSmall() {
        database.update("UPDATE rivumi_hosts SET lease_until = 0");
        try (FakeProvider provider = new FakeProvider().onCommand("python3", FakeProgram.exit(0, "1 passed\n"));
                Rivumi rivumi = database.use(Rivumi.builder())
                        .backend(provider)
                        .model(Model.openAi("sk-made-up-provider-key", "m").withBaseUrl("http://127.0.0.1:1/v1"))
                        .agent(context -> {
                            context.sandbox().write(List.of(SandboxFile.of("src/a.txt", "fixed\n")));
                            return AgentOutcome.answered("done");
                        })
                        .retryLostRuns(1)
                        .lease(Duration.ofSeconds(1))
                        .maxContentBytes(1)
                        .build()) {
            Map.of(RUNNING, "waiting", QUEUED, "broken", BOBS, "broken")
                    .forEach((id, before) -> assertThat(
                                    rivumi.find(id).orElseThrow().await().patch())
                            .endsWith("-" + before + "\n+fixed\n"));
        }
    }

    @Test
    void anOldKeyStillTellsARepeatFromAnotherRequest() throws Exception {
        Files.writeString(Files.createDirectory(scratch.resolve("src")).resolve("a.txt"), "broken\n");
        try (Git git = Git.init().setDirectory(scratch.toFile()).call()) {
            git.add().addFilepattern(".").call();
            git.commit().setMessage("Start").setSign(false).call();
        }
        RunRequest fromFolder =
                VALIDATOR.request("Fix it.").directory(scratch).allow("src/**").build();
        RunRequest ended = fromFolder.toBuilder()
                .check("python3", "-m", "pytest", "-q")
                .label("ticket", "T-1")
                .build();
        assertThat(fromFolder.repository().isEmpty()).isFalse();

        try (Store store = database.open()) {
            assertThat(submit(store, fromFolder, "bob", "plain")).isEqualTo(BOBS);
            assertThat(submit(store, ended, "alice", "ended")).isEqualTo(ENDED);
            assertThat(submit(store, queuedRequest(), "alice", "queued")).isEqualTo(QUEUED);
            for (RunRequest.Builder different : List.of(
                    fromFolder.toBuilder().maxSteps(3),
                    fromFolder.toBuilder().file("b", ""),
                    VALIDATOR.request("Fix it.").file("src/a.txt", "Broken\n").allow("src/**"))) {
                assertThatThrownBy(() -> submit(store, different.build(), "bob", "plain"))
                        .hasMessageContainingAll("idempotency_conflict", BOBS);
            }
        }
    }

    @Test
    void aKillInTheMiddleLosesNothingAndHostsThatStartTogetherFinish() throws Exception {
        copyTheQueuedRun();

        DoomedWriter.killIn(1, database, scratch);
        assertThat(database.number("SELECT schema_version FROM rivumi_store")).isOne();
        DoomedWriter.killIn(40, database, scratch);
        assertThat(database.number("SELECT count(*) FROM rivumi_unconverted")).isBetween(1L, (long) COPIES);
        StoreContract.atOnce(3, i -> database.open()).forEach(Store::close);

        assertEveryCopyIsWhole();
    }

    @Test
    void hostsThatStartTogetherMigrateOnce() throws Exception {
        copyTheQueuedRun();

        StoreContract.atOnce(4, i -> database.open()).forEach(Store::close);

        assertEveryCopyIsWhole();
    }

    @Test
    void aDamagedRequestFailsOnlyItsOwnRun() {
        database.update("UPDATE rivumi_payloads SET content = substr(content, 1, 40) WHERE run_id = '" + BOBS + "'");

        try (Store store = database.open()) {
            store.hosts().join("a", StoreContract.HOUR);
            Claim bobs = store.claims().next("a", 9, Long.MAX_VALUE).orElseThrow();
            Claim alices = store.claims().next("a", 9, Long.MAX_VALUE).orElseThrow();

            assertThatThrownBy(() -> store.claims().request(bobs, VALIDATOR)).hasMessageContaining("Submit it again");
            assertThat(store.claims().request(alices, VALIDATOR).tree())
                    .isEqualTo(queuedRequest().tree());
        }
    }

    private void assertEveryCopyIsWhole() throws IOException {
        String expected = json(queuedRequest());
        try (Store store = database.open()) {
            store.endings().cancel(BOBS);
            store.hosts().join("a", StoreContract.HOUR);
            store.retention().deleteOlderThan(Duration.ZERO);
            for (int i = 0; i <= COPIES; i++) {
                Claim claim = store.claims().next("a", 1_000, Long.MAX_VALUE).orElseThrow();
                assertThat(json(store.claims().request(claim, VALIDATOR))).isEqualTo(expected);
            }
        }
        assertThat(database.number("SELECT count(*) FROM rivumi_unconverted")).isZero();
        assertThat(database.number("SELECT count(*) FROM rivumi_blobs"))
                .as("three files and two pages")
                .isEqualTo(5);
    }

    private void copyTheQueuedRun() throws SQLException {
        String numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < " + COPIES + ") ";
        String columns =
                "owner, status, version, attempt, cancel_requested, heap_bytes, last_event, created_at, summary";
        database.execute(
                numbers + "INSERT INTO rivumi_runs (id, " + columns + ") SELECT 'r' || i, " + columns
                        + " FROM n JOIN rivumi_runs ON id = '" + QUEUED + "'",
                numbers + "INSERT INTO rivumi_payloads SELECT 'r' || i, kind, part, content"
                        + " FROM n JOIN rivumi_payloads ON run_id = '" + QUEUED + "'",
                "UPDATE rivumi_owners SET queued = queued + " + COPIES + " WHERE owner = 'alice'");
    }

    private static RunRequest queuedRequest() {
        return VALIDATOR
                .request("Fix 😀 'it'.\r\n")
                .file("src/a.txt", "broken\n")
                .file("空 白.txt", "")
                .file(SourceFile.binary("bin/tool", new byte[] {0, 1, -1}).withExecutable(true))
                .file(SourceFile.link("link", "bin/tool"))
                .allow("src/**", "!src/x")
                .check("python3", "-m", "pytest", "-q")
                .model("m")
                .environment("default")
                .label("ticket", "T-2")
                .label("team", "a")
                .maxSteps(7)
                .maxTokens(9_000)
                .wallTime(Duration.ofSeconds(110))
                .build();
    }

    private static String submit(Store store, RunRequest request, String owner, String key) {
        SubmitOptions options = SubmitOptions.defaults().withOwner(owner).withIdempotencyKey(key);
        return store.submissions()
                .add("new", request, options, StoreContract.ROOMY)
                .runId();
    }

    private static String json(RunRequest request) throws IOException {
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        request.writeJson(json);
        return json.toString(UTF_8);
    }
}
