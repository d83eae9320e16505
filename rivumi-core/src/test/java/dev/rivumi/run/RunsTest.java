package dev.rivumi.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The default methods, which every implementation inherits. */
class RunsTest {
    private static final RunResult DONE =
            RunResult.builder("r").reason(RunReason.VERIFIED).build();

    private final OneRun runs = new OneRun();
    private final RunRequest request = runs.request("x").build();

    @Test
    void followingMissesNoEventThatArrivesJustAsTheRunEnds() {
        runs.batches.addAll(List.of(List.of(event(1, "a"), event(2, "b")), List.of(), List.of(event(3, "finished"))));
        runs.result.complete(DONE);
        List<Long> seen = new ArrayList<>();

        assertThat(runs.run(request, event -> seen.add(event.sequence()))).isEqualTo(DONE);
        assertThat(seen).containsExactly(1L, 2L, 3L);
        assertThat(runs.askedAfter).containsExactly(0L, 2L, 2L);
        assertThat(runs.cancelled).isFalse();
    }

    @Test
    void followingFromPastTheEndReturns() {
        runs.result.complete(DONE);

        assertThat(runs.follow(99, event -> {})).isEqualTo(DONE);
    }

    @Test
    void anInterruptedRunIsCancelledButAnInterruptedWaitIsNot() {
        Thread.currentThread().interrupt();
        assertThatThrownBy(runs::await).isInstanceOf(CancellationException.class);
        assertThatThrownBy(() -> runs.follow(0, event -> {})).isInstanceOf(CancellationException.class);
        assertThat(runs.cancelled).isFalse();
        assertThatThrownBy(() -> runs.run(request)).isInstanceOf(CancellationException.class);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(runs.cancelled).isTrue();
    }

    @Test
    void aListenerThatThrowsCancelsTheRun() {
        runs.batches.add(List.of(event(1, "a")));

        assertThatThrownBy(() -> runs.run(request, event -> {
                    throw new IllegalStateException("listener");
                }))
                .hasMessage("listener");
        assertThat(runs.cancelled).isTrue();
    }

    private static RunEvent event(long sequence, String type) {
        return RunEvent.of("r", sequence, Instant.EPOCH, type, "", Map.of());
    }

    private static final class OneRun implements Runs, RunHandle {
        final Deque<List<RunEvent>> batches = new ArrayDeque<>();
        final List<Long> askedAfter = new ArrayList<>();
        final CompletableFuture<RunResult> result = new CompletableFuture<>();
        boolean cancelled;

        @Override
        public RequestValidator validator() {
            return RequestValidator.of(RequestPolicy.defaults());
        }

        @Override
        public RunHandle submit(RunRequest request, SubmitOptions options) {
            return this;
        }

        @Override
        public Optional<RunHandle> find(String runId) {
            throw new UnsupportedOperationException();
        }

        @Override
        public RunPage list(RunQuery query) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void close() {}

        @Override
        public String id() {
            return "r";
        }

        @Override
        public RunResult current() {
            return result.getNow(RunResult.builder("r").build());
        }

        @Override
        public CompletableFuture<RunResult> result() {
            return result;
        }

        @Override
        public void cancel() {
            cancelled = !Thread.currentThread().isInterrupted();
        }

        @Override
        public List<RunEvent> events(long afterSequence, Duration maxWait) {
            askedAfter.add(afterSequence);
            return batches.isEmpty() ? List.of() : batches.poll();
        }
    }
}
