package dev.rivumi.it.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.testkit.FakeRun;
import dev.rivumi.testkit.FakeRuns;
import java.io.IOException;
import java.time.Duration;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunsApiTest extends ApiFixture {
    @Test
    void aSubmissionSaysWhereItsRunIs() throws IOException {
        HttpReply accepted = submit("", REQUEST, ALICE);
        String location = accepted.headers().get("Location");

        assertThat(accepted.status()).isEqualTo(202);
        assertThat(location)
                .isEqualTo("/v1/runs/" + accepted.json().get("runId").asText());
        assertThat(RunResult.fromJson(get(location, ALICE).body()).owner()).isEqualTo("alice");
        assertThat(get(location + "/patch", ALICE).refusal()).isEqualTo("409 run_not_finished");
        assertThat(call("POST", location + "/cancel", "{}", ALICE).status()).isEqualTo(202);
        assertThat(get(location, ALICE).json().get("status").asText()).isEqualTo("cancelled");
    }

    @ParameterizedTest
    @CsvSource({"VERIFIED, 200", "CHECKS_FAILED, 200", "CLEANUP_FAILED, 500"})
    void waitingAnswersWithTheResult(RunReason reason, int status) throws IOException {
        runs.enqueue(FakeRuns.result(reason).build());
        HttpReply answer = submit("?wait=true", REQUEST, ALICE);

        assertThat(answer.status()).isEqualTo(status);
        assertThat(RunResult.fromJson(answer.body()))
                .isEqualTo(runs.submitted().get(0).current());
    }

    @Test
    void aWaitOutlastsTheIdleTimeout() throws IOException {
        restart(runs, builder -> builder.idleTimeout(Duration.ofSeconds(1)));
        RawCall waiter = waiter();
        await().until(() -> !runs.submitted().isEmpty());
        FakeRun run = runs.submitted().get(0);

        assertThat(get("/v1/runs/" + run.id() + "?waitMillis=2500", ALICE)
                        .json()
                        .get("status")
                        .asText())
                .isEqualTo("running");
        run.cancel();
        assertThat(waiter.head().status()).isEqualTo(200);
    }

    @Test
    void aRunOutlivesItsConnectionWhosePlaceIsFreed() throws IOException {
        restart(runs, builder -> builder.maxWatchers(1));
        RawCall waiter = waiter();
        await().until(() -> !runs.submitted().isEmpty());
        assertThat(submit("?wait=true", REQUEST, ALICE).refusal()).isEqualTo("429 server_busy");
        waiter.close();

        await().until(() -> get("/v1/runs/run-1?waitMillis=1", ALICE).status() == 200);
        assertThat(runs.submitted()).extracting(run -> run.current().status()).containsExactly(RunStatus.RUNNING);
    }

    @Test
    void aStoppingServerTellsAWaiterWhereItsRunIs() throws IOException {
        RawCall waiter = waiter();
        await().until(() -> !runs.submitted().isEmpty());
        server.close();

        assertThat(waiter.answer().json().get("runId").asText()).isEqualTo("run-1");
        assertThat(runs.submitted().get(0).current().status()).isEqualTo(RunStatus.RUNNING);
    }

    @Test
    void thePatchComesByteForByte() throws IOException {
        String patch = "\uFEFFdiff\r\n+é 😀 \u001b[0m\r\n".repeat(10_000) + "no end of line";
        runOf("alice")
                .become(FakeRuns.result(RunReason.CHECKS_FAILED).patch(patch).build());

        try (Response response = open("GET", "/v1/runs/run-1/patch", null, ALICE)) {
            assertThat(response.body().bytes()).isEqualTo(patch.getBytes(UTF_8));
        }
    }

    @Test
    void anIdempotencyKeyBelongsToOneOwnerAndOneRequest() throws IOException {
        String key = "Idempotency-Key: k 100%";
        String first = submit("", REQUEST, ALICE, key).body();

        assertThat(submit("", REQUEST, ALICE, key).body()).isEqualTo(first);
        assertThat(submit("", REQUEST, BOB, key).body()).isNotEqualTo(first);
        assertThat(submit("", REQUEST.replace("Work", "Rest"), ALICE, key).refusal())
                .isEqualTo("400 idempotency_conflict");
        assertThat(submit("", REQUEST, ALICE, key + "x".repeat(255)).refusal()).isEqualTo("400 invalid_parameter");
        assertThat(runs.submitted()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"GET, ''", "GET, ?waitMillis=50", "GET, /events", "GET, /patch", "POST, /cancel"})
    void anotherOwnersRunIsAsIfItNeverWas(String method, String part) throws IOException {
        FakeRun run = runOf("alice");
        String body = method.equals("POST") ? "" : null;
        HttpReply foreign = call(method, "/v1/runs/" + run.id() + part, body, BOB);

        assertThat(foreign.refusal()).isEqualTo("404 run_not_found");
        assertThat(foreign.body())
                .isEqualTo(call(method, "/v1/runs/never" + part, body, BOB).body());
        assertThat(call(method, "/v1/runs/" + run.id() + part, body).refusal()).isEqualTo("401 unauthorized");
        assertThat(run.current().status()).isEqualTo(RunStatus.RUNNING);
    }

    @Test
    void aListHoldsOnlyTheCallersRuns() throws IOException {
        runOf("alice");
        runOf("bob");
        runOf("alice").cancel();

        assertThat(get("/v1/runs", ALICE).json().findValuesAsText("runId")).containsExactly("run-3", "run-1");
        assertThat(get("/v1/runs?status=running", ALICE).json().findValuesAsText("runId"))
                .containsExactly("run-1");
        assertThat(get("/v1/runs?owner=bob", ALICE).json().get("runs")).isEmpty();
    }
}
