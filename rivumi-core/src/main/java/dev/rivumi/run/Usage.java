package dev.rivumi.run;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a run spent on its model, by the gateway's count rather than the agent's. Immutable. Two usages are equal if
 * their counts and costs are, whichever model they name.
 */
public final class Usage {
    /** The usage of a run that called no model. */
    public static final Usage NONE = of(0, 0, 0);

    private record Counts(long requests, long input, long output, long cachedInput, long cacheWrites, long reasoning) {}

    private final Counts counts;
    private final @Nullable String model;
    private final @Nullable BigDecimal cost;

    private Usage(Counts counts, @Nullable String model, @Nullable BigDecimal cost) {
        this.counts = counts;
        this.model = model;
        this.cost = cost;
    }

    /** Returns a usage. */
    public static Usage of(long modelRequests, long inputTokens, long outputTokens) {
        return new Usage(new Counts(modelRequests, inputTokens, outputTokens, 0, 0, 0), null, null);
    }

    /** Returns a copy with these parts of its input and its output. */
    public Usage withParts(long cachedInputTokens, long cacheWriteTokens, long reasoningTokens) {
        Counts parted = new Counts(
                modelRequests(), inputTokens(), outputTokens(), cachedInputTokens, cacheWriteTokens, reasoningTokens);
        return new Usage(parted, model, cost);
    }

    /** Returns a copy that names this model. */
    public Usage withModel(String model) {
        return new Usage(counts, Objects.requireNonNull(model, "model"), cost);
    }

    /** Returns a copy with this cost. */
    public Usage withCost(BigDecimal cost) {
        BigDecimal shortest = cost.stripTrailingZeros();
        return new Usage(counts, model, shortest.setScale(Math.max(0, shortest.scale())));
    }

    /** Returns how many requests were sent to the provider, less those that it turned away unbilled. */
    public long modelRequests() {
        return counts.requests();
    }

    /** Returns the tokens sent to the model, cached ones included. */
    public long inputTokens() {
        return counts.input();
    }

    /** Returns the tokens that the model produced, its reasoning included. */
    public long outputTokens() {
        return counts.output();
    }

    /** Returns the part of the input that the provider read from its cache. */
    public long cachedInputTokens() {
        return counts.cachedInput();
    }

    /** Returns the part of the input that the provider wrote to its cache. */
    public long cacheWriteTokens() {
        return counts.cacheWrites();
    }

    /** Returns the part of the output that the provider reported as reasoning. */
    public long reasoningTokens() {
        return counts.reasoning();
    }

    /** Returns the name of the model, once the agent has been given one. */
    public Optional<String> model() {
        return Optional.ofNullable(model);
    }

    /** Returns what the tokens cost, in the currency of the model's prices; empty if the operator gave none. */
    public Optional<BigDecimal> cost() {
        return Optional.ofNullable(cost);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Usage that && counts.equals(that.counts) && Objects.equals(cost, that.cost);
    }

    @Override
    public int hashCode() {
        return Objects.hash(counts, cost);
    }

    @Override
    public String toString() {
        return modelRequests() + " model requests, " + inputTokens() + " tokens in, " + outputTokens() + " out"
                + (cost == null ? "" : ", costing " + cost.toPlainString());
    }
}
