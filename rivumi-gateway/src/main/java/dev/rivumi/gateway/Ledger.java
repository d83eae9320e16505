package dev.rivumi.gateway;

import java.math.BigDecimal;

/**
 * Keeps the budget of each run attempt, and the gateway's record of what it used. Gateways that share a ledger share
 * budgets and revocation.
 *
 * <p>An attempt has a number of requests left and a number of tokens, of which some are <em>spent</em> and some are
 * <em>held</em> by calls in flight. Methods are called from many threads at once and should return promptly. If one
 * throws, the gateway fails closed: no call is forwarded, and an open stream is cut. This interface grows only by default methods.
 */
public interface Ledger {
    /** How many of a budget's requests are given back because the provider {@link Settlement#wasTurnedAway turned them away}. */
    int MAX_TURNED_AWAY = 200;

    /**
     * In one atomic step, takes one request and holds {@code tokens}, provided that the attempt is active, has a
     * request left, and has that many tokens that are neither spent nor held. Otherwise changes nothing and names the
     * first of those conditions that fails.
     */
    Reservation reserve(String runId, int attempt, long tokens);

    /**
     * As {@link #reserve(String, int, long)}, for a model with prices: holds {@code money} too, on the last condition
     * that so much is neither spent nor held. By default a ledger has no budget of money.
     */
    default Reservation reserve(String runId, int attempt, long tokens, BigDecimal money) {
        return reserve(runId, attempt, tokens);
    }

    /**
     * Ends a granted reservation: releases what it held and spends what was used, which may be more. Called once for
     * each, also after the attempt was revoked, and before the agent sees the end of the reply.
     */
    void settle(String runId, int attempt, Settlement settlement);

    /** Records that the budget stopped the agent: a call was refused for good, or a reply was cut short by it. */
    void markExhausted(String runId, int attempt);

    /**
     * Whether the attempt is known, not expired and not revoked. Polled about three times a second for each attempt
     * that has a call in flight.
     */
    boolean isActive(String runId, int attempt);
}
