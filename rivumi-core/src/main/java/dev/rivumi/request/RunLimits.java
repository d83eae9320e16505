package dev.rivumi.request;

import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a run may spend: what its request asked for, and the policy's defaults for the rest. Immutable. */
public final class RunLimits {
    /** Stands for a token budget that nobody set. */
    static final long UNLIMITED = Long.MAX_VALUE;

    private final long maxSteps;
    private final long wallTimeSeconds;
    private final long maxTokens;

    RunLimits(long maxSteps, long wallTimeSeconds, long maxTokens) {
        this.maxSteps = maxSteps;
        this.wallTimeSeconds = wallTimeSeconds;
        this.maxTokens = maxTokens;
    }

    /** Returns how many turns the agent may take. At most two more model requests than this reach the provider. */
    public int maxSteps() {
        return (int) maxSteps;
    }

    /** Returns how long the run may take, not counting its time in the queue. */
    public Duration wallTime() {
        return Duration.ofSeconds(wallTimeSeconds);
    }

    /** Returns how many input and output tokens the run may use together, if that is limited. */
    public OptionalLong maxTokens() {
        return maxTokens == UNLIMITED ? OptionalLong.empty() : OptionalLong.of(maxTokens);
    }

    long get(Limit limit) {
        return switch (limit) {
            case STEPS -> maxSteps;
            case WALL_TIME -> wallTimeSeconds;
            case TOKENS -> maxTokens;
        };
    }

    RunLimits with(Limit limit, long value) {
        return new RunLimits(
                limit == Limit.STEPS ? value : maxSteps,
                limit == Limit.WALL_TIME ? value : wallTimeSeconds,
                limit == Limit.TOKENS ? value : maxTokens);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RunLimits that
                && maxSteps == that.maxSteps
                && wallTimeSeconds == that.wallTimeSeconds
                && maxTokens == that.maxTokens;
    }

    @Override
    public int hashCode() {
        return Long.hashCode((maxSteps * 31 + wallTimeSeconds) * 31 + maxTokens);
    }

    @Override
    public String toString() {
        return maxSteps + " steps, " + wallTimeSeconds + " s"
                + (maxTokens == UNLIMITED ? "" : ", " + maxTokens + " tokens");
    }
}
