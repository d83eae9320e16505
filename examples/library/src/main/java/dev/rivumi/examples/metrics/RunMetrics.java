package dev.rivumi.examples.metrics;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunListener;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.Runs;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.function.Supplier;

/** A listener that keeps metrics. Its tags come from small fixed sets, never from a request or a sandbox. */
final class RunMetrics implements RunListener {
    private final MeterRegistry registry;
    private final Supplier<? extends Runs> runs;

    /** The listener is made before the instance that it listens to, hence the supplier. */
    RunMetrics(MeterRegistry registry, Supplier<? extends Runs> runs) {
        this.registry = registry;
        this.runs = runs;
    }

    // snippet listener
    @Override
    public void onEvent(RunEvent event) {
        registry.counter("rivumi.events", "type", event.type()).increment();
        if (event.type().equals(RunEvent.FINISHED)) {
            runs.get().find(event.runId()).map(RunHandle::current).ifPresent(this::record);
        }
    }

    private void record(RunResult run) {
        String reason = run.reason().map(RunReason::id).orElse("unknown");
        registry.timer("rivumi.runs", "reason", reason)
                .record(Duration.between(
                        run.submittedAt().orElseThrow(), run.finishedAt().orElseThrow()));
        registry.counter("rivumi.tokens", "direction", "input")
                .increment((double) run.usage().inputTokens());
        registry.counter("rivumi.tokens", "direction", "output")
                .increment((double) run.usage().outputTokens());
    }
    // end snippet
}
