package dev.rivumi.request;

import static dev.rivumi.request.LimitField.CHECK_TIME;
import static dev.rivumi.request.LimitField.COST;
import static dev.rivumi.request.LimitField.STEPS;
import static dev.rivumi.request.LimitField.TOKENS;
import static dev.rivumi.request.LimitField.WALL_TIME;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run may spend: what its request asked for, and the policy's defaults for the rest. Immutable. */
public final class RunLimits {
    /** Has the steps and the wall time, and of the others those that someone set. */
    private final Map<LimitField, Long> values;

    RunLimits(long maxSteps, long wallTimeSeconds) {
        this(Map.of(STEPS, maxSteps, WALL_TIME, wallTimeSeconds));
    }

    private RunLimits(Map<LimitField, Long> values) {
        this.values = values;
    }

    /** Returns how many turns the agent may take. The provider serves at most two more model requests than this. */
    public int maxSteps() {
        return (int) get(STEPS);
    }

    /** Returns how long the agent may work. */
    public Duration wallTime() {
        return Duration.ofSeconds(get(WALL_TIME));
    }

    /** Returns how long the checks may take together, each time that they run. By default it equals the wall time. */
    public Duration checkTime() {
        return Duration.ofSeconds(get(CHECK_TIME));
    }

    /** Returns how many input and output tokens the run may use together, if that is limited. */
    public OptionalLong maxTokens() {
        return values.containsKey(TOKENS) ? OptionalLong.of(get(TOKENS)) : OptionalLong.empty();
    }

    /** Returns what the run's model calls may cost, in the currency of the model's prices, if that is limited. */
    public Optional<BigDecimal> maxCost() {
        return Optional.ofNullable(values.get(COST)).map(LimitField::amountOf);
    }

    /** Returns {@link Long#MAX_VALUE} for a budget that nobody set. */
    long get(LimitField limit) {
        return values.getOrDefault(limit, limit == CHECK_TIME ? get(WALL_TIME) : Long.MAX_VALUE);
    }

    RunLimits with(Map<LimitField, Long> changed) {
        Map<LimitField, Long> all = new EnumMap<>(values);
        all.putAll(changed);
        return new RunLimits(all);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RunLimits that
                && Stream.of(LimitField.values()).allMatch(limit -> get(limit) == that.get(limit));
    }

    @Override
    public int hashCode() {
        return Objects.hash(get(STEPS), get(WALL_TIME), get(TOKENS));
    }

    @Override
    public String toString() {
        return maxSteps() + " steps, " + get(WALL_TIME) + " s"
                + (maxTokens().isPresent() ? ", " + get(TOKENS) + " tokens" : "")
                + maxCost().map(cost -> ", a cost of " + cost.toPlainString()).orElse("");
    }
}
