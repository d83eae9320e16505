package dev.rivumi.request;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** The members of a request's {@code limits}. */
enum LimitField {
    STEPS("maxSteps", 1_000_000_000),
    WALL_TIME("wallTimeSeconds", 1_000_000_000),
    CHECK_TIME("checkTimeSeconds", 1_000_000_000),
    TOKENS("maxTokens", 1_000_000_000_000_000L),
    /** Counted in billionths of the currency. */
    COST("maxCost", 1_000_000_000_000_000_000L);

    private static final int COST_DECIMALS = 9;

    final String jsonName;

    /** The most under any policy, low enough that sums of budgets and deadlines cannot overflow. */
    final long ceiling;

    LimitField(String jsonName, long ceiling) {
        this.jsonName = jsonName;
        this.ceiling = ceiling;
    }

    /** Rounds an amount of money down to its count. One that is out of range gives 0, which no limit admits. */
    static long countOf(BigDecimal amount) {
        boolean inRange = amount.compareTo(amountOf(1)) >= 0 && amount.compareTo(amountOf(COST.ceiling)) <= 0;
        return inRange
                ? amount.setScale(COST_DECIMALS, RoundingMode.DOWN)
                        .unscaledValue()
                        .longValueExact()
                : 0;
    }

    static BigDecimal amountOf(long count) {
        BigDecimal shortest = BigDecimal.valueOf(count, COST_DECIMALS).stripTrailingZeros();
        return shortest.setScale(Math.max(0, shortest.scale()));
    }

    /** Returns a count of this limit as a request writes it. */
    String written(long count) {
        return this == COST ? amountOf(count).toPlainString() : Long.toString(count);
    }
}
