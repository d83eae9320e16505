package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows one reply from the provider: what it used, whether it failed, and whether all of it has come. */
public final class Reply {
    private static final long UNKNOWN = -1;
    /** Keeps sums of reported counts far from overflow. */
    private static final long LARGEST_COUNT = Integer.MAX_VALUE;

    private final Dialect dialect;
    private final KeyFilter keyFilter;
    private final boolean wantsUsageChunk;
    private long input = UNKNOWN;
    private long cacheWrites;
    private long cacheReads;
    private long output = UNKNOWN;
    private long iterationInput;
    private long iterationOutput;
    private boolean atUsageChunk;
    private boolean ended;
    private @Nullable JsonNode error;

    Reply(Dialect dialect, KeyFilter keyFilter, boolean wantsUsageChunk) {
        this.dialect = dialect;
        this.keyFilter = keyFilter;
        this.wantsUsageChunk = wantsUsageChunk;
    }

    /** Takes an event's data, and returns what the agent may see of it, if anything. */
    public Optional<String> onEvent(String type, String data) {
        atUsageChunk = false;
        if (data.equals("[DONE]")) {
            ended |= dialect == ChatCompletions.INSTANCE;
            return Optional.of(data);
        }
        if (!type.equals("error") && !dialect.mayMatter(data)) {
            return Optional.of(data);
        }
        JsonNode event = Json.parseOrMissing(data);
        dialect.readEvent(event, this);
        if (type.equals("error") || isError(event)) {
            error = event;
        }
        if (error != null) {
            return Optional.of(keyFilter.inError(data));
        }
        // A client that did not ask for this chunk may not survive its empty list of choices.
        return atUsageChunk && !wantsUsageChunk ? Optional.empty() : Optional.of(data);
    }

    /** Notes the clean end of the stream's bytes. Some compatible servers send the usage and then no [DONE]. */
    public void onEndOfBytes() {
        ended |= atUsageChunk;
    }

    /** Takes a whole reply, and returns what the agent may see of it; empty if it is no JSON object. */
    public Optional<String> onBody(String text) {
        JsonNode body = Json.parseOrMissing(text);
        if (!body.isObject()) {
            return Optional.empty();
        }
        dialect.readUsage(body.path("usage"), this);
        ended = true;
        if (isError(body)) {
            error = body;
            return Optional.of(keyFilter.inError(text));
        }
        return Optional.of(text);
    }

    /** Whether the last of the reply has come. */
    public boolean hasEnded() {
        return ended;
    }

    /** The error that the provider sent after its 200, without any part of the key. */
    public Optional<String> error() {
        return Optional.ofNullable(error).map(body -> ErrorBodies.summary(keyFilter.inError(body.toString())));
    }

    /** The input tokens to charge, given the estimate that was reserved. */
    public long inputTokens(long reserved) {
        return charge(
                input == UNKNOWN ? UNKNOWN : Math.max(input + cacheWrites + cacheReads, iterationInput), reserved);
    }

    /** The output tokens to charge, given the cap that was reserved. */
    public long outputTokens(long reserved) {
        return charge(output == UNKNOWN ? UNKNOWN : Math.max(output, iterationOutput), reserved);
    }

    /** Whether the provider reported that the output reached a cap. */
    public boolean reached(long cap) {
        return ended && output >= cap;
    }

    /** A count from before the end is only a lower bound, and a server that reports nothing but zeros counts nothing. */
    private long charge(long reported, long reserved) {
        boolean counted = reported != UNKNOWN && (input > 0 || output > 0 || cacheWrites + cacheReads > 0);
        return ended && counted ? reported : Math.max(reported, reserved);
    }

    void input(JsonNode count) {
        input = countOr(count, input);
    }

    void cachedInput(JsonNode writes, JsonNode reads) {
        cacheWrites = countOr(writes, cacheWrites);
        cacheReads = countOr(reads, cacheReads);
    }

    void output(JsonNode count) {
        output = countOr(count, output);
    }

    /** Compaction and advisors are counted only in this list, which includes the reply itself. */
    void iterations(JsonNode iterations) {
        if (iterations.isEmpty()) {
            return;
        }
        iterationInput = 0;
        iterationOutput = 0;
        for (JsonNode usage : iterations) {
            iterationInput += countOr(usage.path("input_tokens"), 0)
                    + countOr(usage.path("cache_creation_input_tokens"), 0)
                    + countOr(usage.path("cache_read_input_tokens"), 0);
            iterationOutput += countOr(usage.path("output_tokens"), 0);
        }
    }

    void sawUsageChunk() {
        atUsageChunk = true;
    }

    void failed(JsonNode holder) {
        error = holder;
    }

    void end() {
        ended = true;
    }

    private static boolean isError(JsonNode body) {
        return body.hasNonNull("error") || body.path("type").asText().equals("error");
    }

    private static long countOr(JsonNode count, long otherwise) {
        boolean valid = count.isIntegralNumber() && count.canConvertToLong() && count.longValue() >= 0;
        return valid ? Math.min(count.longValue(), LARGEST_COUNT) : otherwise;
    }
}
