package dev.rivumi.gateway;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one model call cost, as given to {@link Ledger#settle}. */
public final class Settlement {
    private final long heldTokens;
    private final long inputTokens;
    private final long outputTokens;
    private final @Nullable String providerFailure;

    private Settlement(long heldTokens, long inputTokens, long outputTokens, @Nullable String providerFailure) {
        if (heldTokens < 0 || inputTokens < 0 || outputTokens < 0) {
            throw new IllegalArgumentException("A count of tokens cannot be negative.");
        }
        this.heldTokens = heldTokens;
        this.inputTokens = inputTokens;
        this.outputTokens = outputTokens;
        this.providerFailure = providerFailure;
    }

    /** A call in which the provider did not fail. */
    public static Settlement of(long heldTokens, long inputTokens, long outputTokens) {
        return new Settlement(heldTokens, inputTokens, outputTokens, null);
    }

    /** The same call, with the provider having failed as described. */
    public Settlement withProviderFailure(String description) {
        return new Settlement(heldTokens, inputTokens, outputTokens, description);
    }

    /** The tokens that the reservation held, to be released. */
    public long heldTokens() {
        return heldTokens;
    }

    /** The input tokens to spend, cached ones included: as reported, or as reserved if the provider reported none. */
    public long inputTokens() {
        return inputTokens;
    }

    /** The output tokens to spend: as reported, or as reserved if the provider reported none. */
    public long outputTokens() {
        return outputTokens;
    }

    /**
     * How the provider failed, if it did: one short line that holds no key and is safe to store, log and show. An agent
     * whose last call has one was stopped by the provider.
     */
    public Optional<String> providerFailure() {
        return Optional.ofNullable(providerFailure);
    }

    @Override
    public String toString() {
        return "Settlement[held=" + heldTokens + ", input=" + inputTokens + ", output=" + outputTokens
                + (providerFailure == null ? "]" : ", " + providerFailure + "]");
    }
}
