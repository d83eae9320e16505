package dev.rivumi.request;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a run may spend: what its request asked for, and the policy's defaults for the rest. Immutable. */
public final class RunLimits {
    /** Stands for a budget that nobody set. */
    static final long UNLIMITED = Long.MAX_VALUE;

    /** Stands for a check time that nobody set. */
    private static final long AS_WALL_TIME = 0;

    private final long maxSteps;
    private final long wallTimeSeconds;
    private final long checkTimeSeconds;
    private final long maxTokens;
    private final long maxCost;

    RunLimits(long maxSteps, long wallTimeSeconds, long maxTokens) {
        this(maxSteps, wallTimeSeconds, AS_WALL_TIME, maxTokens, UNLIMITED);
    }

    private RunLimits(long maxSteps, long wallTimeSeconds, long checkTimeSeconds, long maxTokens, long maxCost) {
        this.maxSteps = maxSteps;
        this.wallTimeSeconds = wallTimeSeconds;
        this.checkTimeSeconds = checkTimeSeconds;
        this.maxTokens = maxTokens;
        this.maxCost = maxCost;
    }

    /** Returns how many turns the agent may take. The provider serves at most two more model requests than this. */
    public int maxSteps() {
        return (int) maxSteps;
    }

    /** Returns how long the agent may work. */
    public Duration wallTime() {
        return Duration.ofSeconds(wallTimeSeconds);
    }

    /** Returns how long the checks may take together, each time that they run. By default it equals the wall time. */
    public Duration checkTime() {
        return Duration.ofSeconds(get(LimitField.CHECK_TIME));
    }

    /** Returns how many input and output tokens the run may use together, if that is limited. */
    public OptionalLong maxTokens() {
        return maxTokens == UNLIMITED ? OptionalLong.empty() : OptionalLong.of(maxTokens);
    }

    /** Returns what the run's model calls may cost, in the currency of the model's prices, if that is limited. */
    public Optional<BigDecimal> maxCost() {
        return maxCost == UNLIMITED ? Optional.empty() : Optional.of(LimitField.amountOf(maxCost));
    }

    long get(LimitField limit) {
        return switch (limit) {
            case STEPS -> maxSteps;
            case WALL_TIME -> wallTimeSeconds;
            case CHECK_TIME -> checkTimeSeconds == AS_WALL_TIME ? wallTimeSeconds : checkTimeSeconds;
            case TOKENS -> maxTokens;
            case COST -> maxCost;
        };
    }

    RunLimits with(LimitField limit, long value) {
        return new RunLimits(
                limit == LimitField.STEPS ? value : maxSteps,
                limit == LimitField.WALL_TIME ? value : wallTimeSeconds,
                limit == LimitField.CHECK_TIME ? value : checkTimeSeconds,
                limit == LimitField.TOKENS ? value : maxTokens,
                limit == LimitField.COST ? value : maxCost);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RunLimits that
                && maxSteps == that.maxSteps
                && wallTimeSeconds == that.wallTimeSeconds
                && checkTime().equals(that.checkTime())
                && maxTokens == that.maxTokens
                && maxCost == that.maxCost;
    }

    @Override
    public int hashCode() {
        return Long.hashCode((maxSteps * 31 + wallTimeSeconds) * 31 + maxTokens);
    }

    @Override
    public String toString() {
        return maxSteps + " steps, " + wallTimeSeconds + " s"
                + (maxTokens == UNLIMITED ? "" : ", " + maxTokens + " tokens")
                + (maxCost == UNLIMITED ? "" : ", a cost of " + LimitField.COST.written(maxCost));
    }
}
