package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The tokens that a provider has reported for one reply. Its counts are running totals, so the latest of each holds. */
final class ReportedUsage {
    /** Keeps sums of reported counts far from overflow. */
    private static final long LARGEST_COUNT = Integer.MAX_VALUE;

    /** Each count, with the places in a usage object where one provider or another puts it. */
    private enum Count {
        INPUT("/prompt_tokens", "/input_tokens"),
        OUTPUT("/completion_tokens", "/output_tokens"),
        TOTAL("/total_tokens"),
        CACHED_INPUT(
                "/prompt_tokens_details/cached_tokens",
                "/input_tokens_details/cached_tokens",
                "/cache_read_input_tokens",
                "/prompt_cache_hit_tokens",
                "/num_cached_tokens",
                "/cached_tokens"),
        CACHE_WRITES(
                "/prompt_tokens_details/cache_write_tokens",
                "/prompt_tokens_details/cache_creation_input_tokens",
                "/input_tokens_details/cache_write_tokens",
                "/cache_creation_input_tokens"),
        REASONING(
                "/completion_tokens_details/reasoning_tokens",
                "/output_tokens_details/reasoning_tokens",
                "/output_tokens_details/thinking_tokens",
                "/reasoning_tokens");

        @SuppressWarnings("ImmutableEnumChecker") // Stream.toList is immutable.
        private final List<JsonPointer> places;

        Count(String... places) {
            this.places = Stream.of(places).map(JsonPointer::compile).toList();
        }
    }

    private final boolean inputExcludesCache;
    private final Map<Count, Long> counts = new EnumMap<>(Count.class);

    ReportedUsage(boolean inputExcludesCache) {
        this.inputExcludesCache = inputExcludesCache;
    }

    void read(JsonNode usage) {
        for (Count count : Count.values()) {
            count.places.stream()
                    .map(usage::at)
                    .filter(value -> value.isIntegralNumber() && value.canConvertToLong() && value.longValue() >= 0)
                    .mapToLong(value -> Math.min(value.longValue(), LARGEST_COUNT))
                    .max()
                    .ifPresent(value -> counts.put(count, value));
        }
        readIterations(usage.path("iterations"));
    }

    /** Reads a report from the start of a stream, whose output count is a placeholder. */
    void readInput(JsonNode usage) {
        read(usage);
        counts.remove(Count.OUTPUT);
    }

    /** The output that is known to have been written. Gemini and xAI count their thinking only in the total. */
    long output() {
        return Math.max(get(Count.OUTPUT), counts.containsKey(Count.INPUT) ? get(Count.TOTAL) - input() : 0);
    }

    /** A count from before the end is only a lower bound, and a server that reports nothing but zeros counts nothing. */
    TokenCharge charge(boolean ended, long reservedInput, long reservedOutput) {
        boolean isFinal = ended && input() + output() > 0;
        boolean knowsInput = isFinal && counts.containsKey(Count.INPUT);
        boolean knowsOutput = isFinal && (counts.containsKey(Count.OUTPUT) || output() > 0);
        long unstated = counts.containsKey(Count.OUTPUT) ? output() - get(Count.OUTPUT) : 0;
        return new TokenCharge(
                knowsInput ? input() : Math.max(input(), reservedInput),
                get(Count.CACHED_INPUT),
                get(Count.CACHE_WRITES),
                knowsOutput ? output() : Math.max(output(), reservedOutput),
                Math.max(get(Count.REASONING), unstated));
    }

    /** Compaction and advisors are counted only in this list, which includes the reply itself. */
    private void readIterations(JsonNode iterations) {
        Map<Count, Long> sums = new EnumMap<>(Count.class);
        for (JsonNode usage : iterations) {
            ReportedUsage iteration = new ReportedUsage(inputExcludesCache);
            iteration.read(usage);
            iteration.counts.forEach((count, value) -> sums.merge(count, value, Long::sum));
        }
        sums.forEach((count, sum) -> counts.merge(count, sum, Math::max));
    }

    private long input() {
        return get(Count.INPUT) + (inputExcludesCache ? get(Count.CACHED_INPUT) + get(Count.CACHE_WRITES) : 0);
    }

    private long get(Count count) {
        return counts.getOrDefault(count, 0L);
    }
}
