package dev.rivumi.spring.observe;

import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.Tracer;
import java.util.Optional;

/**
 * A span's identity as a W3C {@code traceparent}. The application's propagator is not used, because it would add
 * baggage, which may hold anything, to what is stored.
 */
final class TraceParents {
    private static final int TRACE_ID_DIGITS = 32;

    private TraceParents() {}

    /** Returns nothing for the span of a tracer that is switched off, whose ids are empty or zero. */
    static Optional<String> write(TraceContext span) {
        if (span.traceId().matches("0*")) {
            return Optional.empty();
        }
        // Brave's ids may have half the length.
        String traceId = "0".repeat(TRACE_ID_DIGITS - span.traceId().length()) + span.traceId();
        return Optional.of(
                String.join("-", "00", traceId, span.spanId(), Boolean.TRUE.equals(span.sampled()) ? "01" : "00"));
    }

    static TraceContext read(String traceParent, Tracer tracer) {
        String[] fields = traceParent.split("-", -1);
        return tracer.traceContextBuilder()
                .traceId(fields[1])
                .spanId(fields[2])
                .sampled((Integer.parseInt(fields[3], 16) & 1) == 1)
                .build();
    }
}
