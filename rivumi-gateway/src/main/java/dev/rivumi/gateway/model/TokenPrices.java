package dev.rivumi.gateway.model;

import dev.rivumi.gateway.dialect.TokenCharge;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The values of a {@code Prices}, each for a million tokens, and what they make a call cost. */
public record TokenPrices(BigDecimal input, BigDecimal output, BigDecimal cachedInput, BigDecimal cacheWrite) {
    static final TokenPrices FREE = new TokenPrices(BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO);
    private static final int MILLION_DIGITS = 6;

    BigDecimal of(TokenCharge charge) {
        return times(charge.input() - charge.cachedInput() - charge.cacheWrites(), input)
                .add(times(charge.cachedInput(), cachedInput))
                .add(times(charge.cacheWrites(), cacheWrite))
                .add(times(charge.output(), output));
    }

    /** The most that so many tokens can cost, whatever the cache does. */
    BigDecimal atMost(long inputTokens, long outputTokens) {
        return times(inputTokens, input.max(cachedInput).max(cacheWrite)).add(times(outputTokens, output));
    }

    /** How many output tokens an amount pays for besides the input; -1 if it does not pay for the input. */
    long outputWithin(BigDecimal amount, long inputTokens) {
        BigDecimal left = amount.subtract(atMost(inputTokens, 0));
        BigDecimal plenty = BigDecimal.valueOf(Long.MAX_VALUE);
        if (left.signum() < 0) {
            return -1;
        }
        return output.signum() == 0
                ? Long.MAX_VALUE
                : left.divide(times(1, output), 0, RoundingMode.DOWN)
                        .min(plenty)
                        .longValue();
    }

    private static BigDecimal times(long tokens, BigDecimal perMillion) {
        return perMillion.multiply(BigDecimal.valueOf(tokens)).movePointLeft(MILLION_DIGITS);
    }
}
