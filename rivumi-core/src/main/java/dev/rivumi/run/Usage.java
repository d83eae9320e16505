package dev.rivumi.run;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a run spent on its model, by the gateway's count rather than the agent's. Immutable. */
public final class Usage {
    /** The usage of a run that called no model. */
    public static final Usage NONE = new Usage(0, 0, 0);

    private final long modelRequests;
    private final long inputTokens;
    private final long outputTokens;

    private Usage(long modelRequests, long inputTokens, long outputTokens) {
        this.modelRequests = modelRequests;
        this.inputTokens = inputTokens;
        this.outputTokens = outputTokens;
    }

    /** Returns a usage. */
    public static Usage of(long modelRequests, long inputTokens, long outputTokens) {
        return new Usage(modelRequests, inputTokens, outputTokens);
    }

    /** Returns how many requests were sent to the provider. */
    public long modelRequests() {
        return modelRequests;
    }

    /** Returns the tokens sent to the model. */
    public long inputTokens() {
        return inputTokens;
    }

    /** Returns the tokens that the model produced. */
    public long outputTokens() {
        return outputTokens;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Usage that
                && modelRequests == that.modelRequests
                && inputTokens == that.inputTokens
                && outputTokens == that.outputTokens;
    }

    @Override
    public int hashCode() {
        return Objects.hash(modelRequests, inputTokens, outputTokens);
    }

    @Override
    public String toString() {
        return modelRequests + " model requests, " + inputTokens + " tokens in, " + outputTokens + " out";
    }
}
