package dev.rivumi.config;

import dev.rivumi.gateway.Prices;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What a million of a model's tokens cost, in any one currency.
 *
 * @param input The price of input.
 * @param output The price of output, reasoning included.
 * @param cachedInput The price of input that is read from the provider's cache. The default is that of input.
 * @param cacheWrite The price of input that is written to the provider's cache. The default is that of input.
 */
public record PriceSettings(
        @Nullable BigDecimal input,
        @Nullable BigDecimal output,
        @Nullable BigDecimal cachedInput,
        @Nullable BigDecimal cacheWrite) {
    Prices toPrices(SettingPath at) {
        String remedy = "Give the price of a million tokens.";
        Prices prices =
                Prices.perMillionTokens(at.require("input", input, remedy), at.require("output", output, remedy));
        prices = at.with(prices, "cached-input", cachedInput, Prices::withCachedInput);
        return at.with(prices, "cache-write", cacheWrite, Prices::withCacheWrite);
    }
}
