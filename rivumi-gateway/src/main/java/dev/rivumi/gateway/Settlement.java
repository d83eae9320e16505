package dev.rivumi.gateway;

import dev.rivumi.gateway.dialect.TokenCharge;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one model call cost, as given to {@link Ledger#settle}. */
public final class Settlement {
    private final long heldTokens;
    private final TokenCharge charge;
    private final BigDecimal heldMoney;
    private final BigDecimal cost;
    private final boolean turnedAway;
    private final @Nullable String providerFailure;

    private Settlement(
            long heldTokens,
            TokenCharge charge,
            BigDecimal heldMoney,
            BigDecimal cost,
            boolean turnedAway,
            @Nullable String providerFailure) {
        if (heldTokens < 0
                || (charge.input() | charge.cachedInput() | charge.cacheWrites() | charge.output() | charge.reasoning())
                        < 0) {
            throw new IllegalArgumentException("A count of tokens cannot be negative.");
        }
        if (heldMoney.signum() < 0 || cost.signum() < 0) {
            throw new IllegalArgumentException("An amount of money cannot be negative.");
        }
        this.heldTokens = heldTokens;
        this.charge = charge;
        this.heldMoney = heldMoney;
        this.cost = cost;
        this.turnedAway = turnedAway;
        this.providerFailure = providerFailure;
    }

    /** A call in which the provider did not fail. */
    public static Settlement of(long heldTokens, long inputTokens, long outputTokens) {
        return new Settlement(
                heldTokens,
                new TokenCharge(inputTokens, 0, 0, outputTokens, 0),
                BigDecimal.ZERO,
                BigDecimal.ZERO,
                false,
                null);
    }

    /** The same call, with the parts of its input and output that providers report apart. */
    public Settlement withParts(long cachedInputTokens, long cacheWriteTokens, long reasoningTokens) {
        TokenCharge parted =
                new TokenCharge(inputTokens(), cachedInputTokens, cacheWriteTokens, outputTokens(), reasoningTokens);
        return new Settlement(heldTokens, parted, heldMoney, cost, turnedAway, providerFailure);
    }

    /** The same call, with the money that its reservation held and what it cost. */
    public Settlement withMoney(BigDecimal heldMoney, BigDecimal cost) {
        return new Settlement(heldTokens, charge, heldMoney, cost, turnedAway, providerFailure);
    }

    /** The same call, which the provider {@link #wasTurnedAway turned away}. */
    public Settlement turnedAway() {
        return new Settlement(heldTokens, charge, heldMoney, cost, true, providerFailure);
    }

    /** The same call, with the provider having failed as described. */
    public Settlement withProviderFailure(String description) {
        return new Settlement(heldTokens, charge, heldMoney, cost, turnedAway, description);
    }

    /** The tokens that the reservation held, to be released. */
    public long heldTokens() {
        return heldTokens;
    }

    /** The input tokens to spend, cached ones included: as reported, or as reserved if the provider reported none. */
    public long inputTokens() {
        return charge.input();
    }

    /** The output tokens to spend: as reported, or as reserved if the provider reported none. */
    public long outputTokens() {
        return charge.output();
    }

    /** The part of the input that the provider read from its cache. */
    public long cachedInputTokens() {
        return charge.cachedInput();
    }

    /** The part of the input that the provider wrote to its cache. */
    public long cacheWriteTokens() {
        return charge.cacheWrites();
    }

    /** The part of the output that was the model's reasoning. */
    public long reasoningTokens() {
        return charge.reasoning();
    }

    /** The money that the reservation held, to be released. */
    public BigDecimal heldMoney() {
        return heldMoney;
    }

    /** The money to spend; zero for a model without prices. */
    public BigDecimal cost() {
        return cost;
    }

    /**
     * Whether the provider had no room for the call and did not bill it (429, 503 or 529). A ledger gives the request
     * back, up to {@link Ledger#MAX_TURNED_AWAY} times.
     */
    public boolean wasTurnedAway() {
        return turnedAway;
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
        return "Settlement[held=" + heldTokens + ", input=" + inputTokens() + ", output=" + outputTokens()
                + (providerFailure == null ? "]" : ", " + providerFailure + "]");
    }
}
