package dev.rivumi.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunPage;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.SubmitOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class FakeRunsTest {
    private static final RunResult VERIFIED =
            FakeRuns.result(RunReason.VERIFIED).patch("diff").build();

    private final ManualClock clock = ManualClock.at(Instant.EPOCH);
    private final FakeRuns runs = new FakeRuns(clock);
    private final RunRequest request =
            runs.request("Fix it.").file("a.py", "x").label("team", "a").build();

    @Test
    void givesCannedResultsInOrderAndRecordsRequests() {
        runs.enqueue(VERIFIED, FakeRuns.result(RunReason.TIMED_OUT).build());
        List<String> events = new ArrayList<>();
        RunResult first = runs.run(request, event -> events.add(event.type()));

        assertThat(first.patch()).isEqualTo("diff");
        assertThat(first.labels()).containsEntry("team", "a");
        assertThat(runs.find(first.runId()).orElseThrow().current()).isEqualTo(first);
        assertThat(events).containsExactly(RunEvent.QUEUED, RunEvent.STARTED, RunEvent.FINISHED);
        assertThat(runs.run(request).status()).isEqualTo(RunStatus.FAILED);
        assertThatThrownBy(() -> runs.run(request)).hasMessageContaining("No result is canned");
        assertThat(runs.requests()).containsExactly(request, request);
    }

    @Test
    void holdsEveryRequestToItsOwnPolicyAndARefusalUsesUpNoResult() {
        RunRequest tooLong = request.toBuilder().maxSteps(100).build();
        runs.policy(RequestPolicy.narrow())
                .enqueueRefusal(new RequestRefusedException(RequestProblem.QUEUE_FULL, "Full."))
                .enqueue(VERIFIED);
        assertRefused(RequestProblem.INVALID_LIMITS, () -> runs.submit(tooLong));
        RunRequest small = runs.request("Fix it.").file("a.py", "x").build();
        assertRefused(RequestProblem.QUEUE_FULL, () -> runs.submit(small));
        assertThat(runs.submitted()).isEmpty();
        assertThat(runs.run(small).status()).isEqualTo(RunStatus.COMPLETED);
    }

    @Test
    void anOpenRunIsDrivenByTheTest() {
        FakeRun run = runs.enqueue(FakeRuns.running()).submit(request);
        CompletableFuture<List<RunEvent>> next = CompletableFuture.supplyAsync(() -> run.events(2, Duration.ofDays(1)));
        assertThat(run.events(2, Duration.ZERO)).isEmpty();
        run.emit(RunEvent.AGENT_PROGRESS, "Reading.", Map.of());
        assertThat(next.join()).map(RunEvent::message).containsExactly("Reading.");

        run.result().cancel(true);
        clock.advance(Duration.ofMinutes(1));
        assertThat(run.become(VERIFIED)).isTrue();
        run.cancel();
        assertThat(run.await().reason()).contains(RunReason.VERIFIED);
        assertThat(run.await().startedAt()).contains(Instant.EPOCH);
        assertThat(run.await().finishedAt()).contains(Instant.ofEpochSecond(60));
        assertThat(run.events(4, Duration.ofDays(1))).isEmpty();
    }

    @Test
    void interruptingAndClosingCancelOpenRuns() {
        runs.otherwise(any -> FakeRuns.running());
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> runs.run(request)).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        runs.submit(request);
        assertThat(runs.submitted())
                .map(run -> run.current().status())
                .containsExactly(RunStatus.CANCELLED, RunStatus.RUNNING);
        runs.close();
        assertThat(runs.submitted().get(1).await().status()).isEqualTo(RunStatus.CANCELLED);
        assertRefused(RequestProblem.UNAVAILABLE, () -> runs.submit(request));
    }

    @Test
    void anIdempotencyKeyBelongsToOneOwnerAndOneRequest() {
        runs.otherwise(any -> VERIFIED);
        SubmitOptions keyed = SubmitOptions.defaults().withIdempotencyKey("k");
        FakeRun first = runs.submit(request, keyed);
        assertThat(runs.submit(request.toBuilder().build(), keyed)).isSameAs(first);
        assertThat(runs.submit(request, keyed.withOwner("other"))).isNotSameAs(first);
        assertRefused(
                RequestProblem.IDEMPOTENCY_CONFLICT,
                () -> runs.submit(request.toBuilder().file("b.py", "y").build(), keyed));
    }

    @Test
    void listsNewestFirstInPages() {
        runs.enqueue(VERIFIED, VERIFIED, FakeRuns.running(), VERIFIED, VERIFIED, VERIFIED);
        IntStream.range(0, 4).forEach(i -> runs.submit(request));
        runs.submit(request, SubmitOptions.defaults().withOwner("other"));
        runs.submit(request.toBuilder().label("team", "b").build());
        RunQuery query = RunQuery.all()
                .withOwner(SubmitOptions.DEFAULT_OWNER)
                .withStatus(RunStatus.COMPLETED)
                .withLabel("team", "a")
                .withLimit(2);

        RunPage first = runs.list(query);
        RunPage last = runs.list(query.withCursor(first.nextCursor().orElseThrow()));
        assertThat(first.runs()).map(RunResult::runId).containsExactly("run-4", "run-2");
        assertThat(last.runs()).map(RunResult::runId).containsExactly("run-1");
        assertThat(last.runs().get(0).patch()).isEmpty();
        assertThat(last.nextCursor()).isEmpty();
        assertThatIllegalArgumentException().isThrownBy(() -> runs.list(query.withCursor("nonsense")));
    }

    private static void assertRefused(String code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        RequestRefusedException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(code));
    }
}
