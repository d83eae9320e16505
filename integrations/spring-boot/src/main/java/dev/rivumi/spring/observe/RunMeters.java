package dev.rivumi.spring.observe;

import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.Usage;
import dev.rivumi.runtime.RunObserver;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Measures ended runs and model calls. A tag is a fixed word or the name of one of the operator's models. */
record RunMeters(MeterRegistry registry) implements RunObserver, RunObserver.Stage {
    @Override
    public Stage attemptStarted(String runId, int attempt, Optional<String> traceParent) {
        return this;
    }

    @Override
    public void runEnded(RunResult run) {
        Instant submitted = run.submittedAt().orElseThrow();
        Timer.builder("rivumi.runs")
                .description("Ended runs, from their submission")
                .tag("status", run.status().id())
                .tag("reason", run.reason().orElseThrow().id())
                .register(registry)
                .record(Duration.between(submitted, run.finishedAt().orElseThrow()));
        run.startedAt()
                .ifPresent(started -> Timer.builder("rivumi.queue.wait")
                        .description("How long ended runs waited for a host")
                        .register(registry)
                        .record(Duration.between(submitted, started)));
        run.usage().model().ifPresent(model -> countSpending(Tags.of("model", model), run.usage()));
    }

    @Override
    public void modelCalled(GatewayEvent.Call call) {
        Tags tags = Tags.of(GenAiConventions.OPERATION, GenAiConventions.CHAT)
                .and(GenAiConventions.attributesOf(call.model()).entrySet().stream()
                        .map(attribute -> Tag.of(attribute.getKey(), attribute.getValue()))
                        .toList());
        Timer.builder("gen_ai.client.operation.duration")
                .description("How long model calls took")
                .tags(tags.and(
                        GenAiConventions.ERROR_TYPE,
                        GenAiConventions.errorTypeOf(call).orElse("none")))
                .register(registry)
                .record(call.duration());
        tokensOfACall(tags, "input").record((double) call.settlement().inputTokens());
        tokensOfACall(tags, "output").record((double) call.settlement().outputTokens());
    }

    private void countSpending(Tags model, Usage usage) {
        tokensOfRuns(model, "input").increment((double) usage.inputTokens());
        tokensOfRuns(model, "output").increment((double) usage.outputTokens());
        usage.cost()
                .ifPresent(cost -> Counter.builder("rivumi.cost")
                        .description("What ended runs cost, in the currency of the model's prices")
                        .tags(model)
                        .register(registry)
                        .increment(cost.doubleValue()));
    }

    private Counter tokensOfRuns(Tags model, String direction) {
        return Counter.builder("rivumi.tokens")
                .description("The tokens that ended runs used")
                .tags(model.and("direction", direction))
                .register(registry);
    }

    private DistributionSummary tokensOfACall(Tags tags, String type) {
        return DistributionSummary.builder("gen_ai.client.token.usage")
                .description("The tokens of each model call")
                .baseUnit("tokens")
                .tags(tags.and("gen_ai.token.type", type))
                .register(registry);
    }
}
