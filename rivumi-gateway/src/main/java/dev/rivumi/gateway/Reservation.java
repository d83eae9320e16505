package dev.rivumi.gateway;

import java.math.BigDecimal;

/** The answer to {@link Ledger#reserve}. */
public final class Reservation {
    /** Whether a reservation was made and, if not, why. */
    public enum Outcome {
        /** One request is taken and the tokens are held. */
        GRANTED,
        /** The attempt is unknown, expired or revoked. */
        INACTIVE,
        /** Every request has been taken. */
        OUT_OF_REQUESTS,
        /** Fewer tokens are free than were asked for. */
        SHORT_OF_TOKENS,
        /** Less money is free than was asked for. */
        SHORT_OF_MONEY
    }

    private final Outcome outcome;
    private final long unspentTokens;
    private final BigDecimal unspentMoney;

    private Reservation(Outcome outcome, long unspentTokens, BigDecimal unspentMoney) {
        this.unspentMoney = unspentMoney;
        this.outcome = outcome;
        this.unspentTokens = unspentTokens;
    }

    /** See {@link Outcome#GRANTED}. */
    public static Reservation granted() {
        return new Reservation(Outcome.GRANTED, 0, BigDecimal.ZERO);
    }

    /** See {@link Outcome#INACTIVE}. */
    public static Reservation inactive() {
        return new Reservation(Outcome.INACTIVE, 0, BigDecimal.ZERO);
    }

    /** See {@link Outcome#OUT_OF_REQUESTS}. */
    public static Reservation outOfRequests() {
        return new Reservation(Outcome.OUT_OF_REQUESTS, 0, BigDecimal.ZERO);
    }

    /**
     * See {@link Outcome#SHORT_OF_TOKENS}. The gateway then asks for less, waits for calls in flight, or gives up.
     *
     * @param unspentTokens the budget less what is spent, not counting what is held; it may be negative
     */
    public static Reservation shortOfTokens(long unspentTokens) {
        return new Reservation(Outcome.SHORT_OF_TOKENS, unspentTokens, BigDecimal.ZERO);
    }

    /** See {@link Outcome#SHORT_OF_MONEY}, and {@link #shortOfTokens} for what to give. */
    public static Reservation shortOfMoney(BigDecimal unspentMoney) {
        return new Reservation(Outcome.SHORT_OF_MONEY, 0, unspentMoney);
    }

    /** Whether the reservation was made and, if not, why. */
    public Outcome outcome() {
        return outcome;
    }

    /** What was given to {@link #shortOfTokens}, and otherwise zero. */
    public long unspentTokens() {
        return unspentTokens;
    }

    /** What was given to {@link #shortOfMoney}, and otherwise zero. */
    public BigDecimal unspentMoney() {
        return unspentMoney;
    }

    @Override
    public String toString() {
        return "Reservation[" + outcome + "]";
    }
}
