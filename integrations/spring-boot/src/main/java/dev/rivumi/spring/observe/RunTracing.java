package dev.rivumi.spring.observe;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.gateway.Settlement;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunStatus;
import dev.rivumi.runtime.RunObserver;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a span of each attempt, phase and model call. None holds text of a request, a model or a sandbox. */
record RunTracing(Tracer tracer) implements RunObserver {
    @Override
    public Optional<String> currentTraceParent() {
        return Optional.ofNullable(tracer.currentSpan()).map(Span::context).flatMap(TraceParents::write);
    }

    @Override
    public Stage attemptStarted(String runId, int attempt, Optional<String> traceParent) {
        Span.Builder span = traceParent
                .map(parent -> tracer.spanBuilder().setParent(TraceParents.read(parent, tracer)))
                .orElseGet(() -> tracer.spanBuilder().setNoParent());
        return new AttemptSpans(span.name("rivumi.run")
                .tag("rivumi.run.id", runId)
                .tag("rivumi.run.attempt", attempt)
                .start());
    }

    private Span.Builder childOf(Span parent, String name) {
        return tracer.spanBuilder().setParent(parent.context()).name(name);
    }

    private static void end(Span span, Optional<RunReason> reason) {
        reason.ifPresent(why -> span.tag("rivumi.reason", why.id()));
        reason.filter(why -> why.status() == RunStatus.FAILED).ifPresent(why -> fail(span, why.id()));
        span.end();
    }

    private static void fail(Span span, String type) {
        span.tag(GenAiConventions.ERROR_TYPE, type).error(new Failed(type));
    }

    private static long micros(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }

    private final class AttemptSpans implements Stage {
        private final Span attempt;
        private volatile @Nullable Span agent;

        AttemptSpans(Span attempt) {
            this.attempt = attempt;
        }

        @Override
        public Stage phaseStarted(Phase phase) {
            if (phase != Phase.AGENT) {
                return new PhaseSpan(childOf(attempt, "rivumi." + phase.name().toLowerCase(Locale.ROOT))
                        .start());
            }
            Span span = childOf(attempt, GenAiConventions.INVOKE_AGENT)
                    .tag(GenAiConventions.OPERATION, GenAiConventions.INVOKE_AGENT)
                    .start();
            agent = span;
            return new PhaseSpan(span);
        }

        @Override
        public void modelCalled(GatewayEvent.Call call) {
            Span caller = Optional.ofNullable(agent).orElse(attempt);
            Settlement used = call.settlement();
            Span span = childOf(
                            caller, GenAiConventions.CHAT + " " + call.model().name())
                    .kind(Span.Kind.CLIENT)
                    .startTimestamp(micros(call.started()), MICROSECONDS)
                    .tag(GenAiConventions.OPERATION, GenAiConventions.CHAT)
                    .tag("server.address", call.model().baseUrl().getHost())
                    .tag("gen_ai.usage.input_tokens", used.inputTokens())
                    .tag("gen_ai.usage.output_tokens", used.outputTokens())
                    .tag("gen_ai.usage.cache_read.input_tokens", used.cachedInputTokens())
                    .tag("gen_ai.usage.cache_creation.input_tokens", used.cacheWriteTokens())
                    .tag("gen_ai.usage.reasoning.output_tokens", used.reasoningTokens())
                    .start();
            GenAiConventions.attributesOf(call.model()).forEach(span::tag);
            GenAiConventions.attributesOf(call.model()).forEach(caller::tag);
            GenAiConventions.errorTypeOf(call).ifPresent(type -> fail(span, type));
            span.end(micros(call.started().plus(call.duration())), MICROSECONDS);
        }

        @Override
        public void ended(Optional<RunReason> reason) {
            end(attempt, reason);
        }
    }

    private record PhaseSpan(Span span) implements Stage {
        @Override
        public void ended(Optional<RunReason> reason) {
            end(span, reason);
        }
    }

    /** Micrometer marks a span as failed only by an exception. */
    private static final class Failed extends Exception {
        private static final long serialVersionUID = 1L;

        Failed(String type) {
            super(type, null, false, false);
        }
    }
}
