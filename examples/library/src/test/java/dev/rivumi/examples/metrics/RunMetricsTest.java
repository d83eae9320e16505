package dev.rivumi.examples.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.agent.Agents;
import dev.rivumi.gateway.Model;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class RunMetricsTest {
    @Test
    void countsRunsEventsAndTokens() throws InterruptedException {
        MeterRegistry registry = new SimpleMeterRegistry();
        CompletableFuture<Rivumi> built = new CompletableFuture<>();
        RunMetrics metrics = new RunMetrics(registry, built::join);
        CountDownLatch recorded = new CountDownLatch(1);

        try (ScriptedModel model =
                        ScriptedModel.start(Reply.text("It is empty.").withUsage(70, 5));
                Rivumi rivumi = Rivumi.builder()
                        .model(Model.openAi("made-up", "m")
                                .withBaseUrl(model.baseUrl().toString()))
                        .agent(Agents.bundled())
                        .listener(event -> {
                            metrics.onEvent(event);
                            if (event.type().equals("finished")) {
                                recorded.countDown();
                            }
                        })
                        .build()) {
            built.complete(rivumi);
            rivumi.run(rivumi.request("What is in a.txt?").file("a.txt", "").build());
            recorded.await();
        }

        assertThat(registry.timer("rivumi.runs", "reason", "unchecked").count()).isOne();
        assertThat(registry.counter("rivumi.events", "type", "model_call").count())
                .isOne();
        assertThat(registry.counter("rivumi.tokens", "direction", "input").count())
                .isEqualTo(70);
        assertThat(registry.counter("rivumi.tokens", "direction", "output").count())
                .isEqualTo(5);
    }
}
