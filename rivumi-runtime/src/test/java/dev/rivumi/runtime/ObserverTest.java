package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.SubmitOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ObserverTest extends HostFixture {
    private static final String SPAN = "00-" + "a".repeat(32) + "-" + "b".repeat(16) + "-01";

    private final List<String> heard = new CopyOnWriteArrayList<>();

    @Test
    void anObserverHearsThePhasesTheCallsAndTheResultBeforeTheCallerDoes() {
        Agent agent = context -> {
            callModel(context);
            return FIXER.run(context);
        };
        Rivumi rivumi = start(host(agent).observer(new Diary(SPAN)));

        rivumi.run(request(rivumi).check(PYTEST).build());

        assertThat(heard)
                .filteredOn(line -> !line.startsWith("BASELINE"))
                .containsExactly(
                        "attempt 1 in " + SPAN,
                        "AGENT began",
                        "m took 10 and gave 2",
                        "AGENT ended",
                        "CHECKS began",
                        "CHECKS ended",
                        "attempt ended as verified",
                        "run ended");
        assertThat(heard).filteredOn(line -> line.startsWith("BASELINE")).hasSize(2);
    }

    @Test
    void aLaterHostContinuesTheTraceThatTheOptionsName(@TempDir Path folder) {
        String runId;
        try (Rivumi desk = host(FIXER)
                .stateFolder(folder)
                .maxRunning(0)
                .observer(new Diary(SPAN.replace('a', 'c')))
                .build()) {
            runId = desk.submit(request(desk).build(), SubmitOptions.defaults().withTraceParent(SPAN))
                    .id();
        }

        Rivumi worker = start(host(FIXER).stateFolder(folder).observer(new Diary(SPAN.replace('a', 'd'))));
        worker.find(runId).orElseThrow().await();

        assertThat(heard).first().isEqualTo("attempt 1 in " + SPAN);
    }

    @Test
    void everyStageEndsWhenARunIsCancelledOrLost() throws Exception {
        Turnstile agent = new Turnstile();
        Rivumi rivumi = start(host(agent).observer(new Diary(SPAN)));

        RunHandle run = rivumi.submit(request(rivumi).build());
        agent.next();
        run.cancel();
        run.await();
        rivumi.submit(request(rivumi).build());
        agent.next();
        rivumi.close();

        assertThat(heard)
                .containsSubsequence(
                        "AGENT ended as cancelled",
                        "attempt ended as cancelled",
                        "AGENT ended as host_lost",
                        "attempt ended as host_lost");
    }

    @Test
    void aMoveAtADeployIsNoLoss(@TempDir Path folder) throws Exception {
        Turnstile agent = new Turnstile();
        Rivumi rivumi = start(host(agent).stateFolder(folder).observer(new Diary(SPAN)));
        rivumi.submit(request(rivumi).build());
        agent.next();
        rivumi.close();

        assertThat(heard).endsWith("AGENT ended", "attempt ended");
    }

    @Test
    void anObserverThatFailsHarmsNeitherTheRunNorTheNextObserver() {
        RunObserver broken = new RunObserver() {
            @Override
            public Optional<String> currentTraceParent() {
                return Optional.of("not a traceparent");
            }

            @Override
            public Stage attemptStarted(String runId, int attempt, Optional<String> traceParent) {
                throw new IllegalStateException();
            }

            @Override
            public void runEnded(RunResult result) {
                throw new NoClassDefFoundError();
            }
        };
        Rivumi rivumi = start(host(FIXER).observer(broken).observer(new Diary(SPAN)));

        assertThat(rivumi.run(request(rivumi).build()).reason()).contains(RunReason.UNCHECKED);
        assertThat(heard).startsWith("attempt 1 in " + SPAN).endsWith("run ended");
    }

    private final class Diary implements RunObserver {
        private final String currentSpan;

        Diary(String currentSpan) {
            this.currentSpan = currentSpan;
        }

        @Override
        public Optional<String> currentTraceParent() {
            return Optional.of(currentSpan);
        }

        @Override
        public Stage attemptStarted(String runId, int attempt, Optional<String> traceParent) {
            heard.add("attempt " + attempt + " in " + traceParent.orElse("no trace"));
            return stage("attempt");
        }

        @Override
        public void runEnded(RunResult result) {
            heard.add("run ended");
        }

        private Stage stage(String name) {
            return new Stage() {
                @Override
                public Stage phaseStarted(Phase phase) {
                    heard.add(phase + " began");
                    return stage(phase.name());
                }

                @Override
                public void modelCalled(GatewayEvent.Call call) {
                    heard.add(call.model().name() + " took " + call.settlement().inputTokens() + " and gave "
                            + call.settlement().outputTokens());
                }

                @Override
                public void ended(Optional<RunReason> reason) {
                    heard.add(name + " ended"
                            + reason.map(why -> " as " + why.id()).orElse(""));
                }
            };
        }
    }
}
