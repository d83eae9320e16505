package dev.rivumi.gateway;

import dev.rivumi.gateway.model.TokenPrices;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a million of a model's tokens cost, in whichever currency the operator counts in. Immutable. */
public final class Prices {

    private static final int MAX_DIGITS = 12;
    private static final Pattern ENTRY =
            Pattern.compile("\\s*(input|output|cachedInput|cacheWrite)\\s*=\\s*(\\d+(?:\\.\\d+)?)\\s*");

    final TokenPrices values;

    private Prices(BigDecimal input, BigDecimal output, BigDecimal cachedInput, BigDecimal cacheWrite) {
        values = new TokenPrices(checked(input), checked(output), checked(cachedInput), checked(cacheWrite));
    }

    /**
     * Returns prices at which reasoning costs as much as other output, and cached input as much as other input.
     *
     * @throws IllegalArgumentException if one is negative, or has more than twelve digits on a side of the point
     */
    public static Prices perMillionTokens(BigDecimal input, BigDecimal output) {
        return new Prices(input, output, input, input);
    }

    /**
     * Reads prices such as {@code input=3,output=15,cachedInput=0.30,cacheWrite=3.75}. The last two are optional.
     *
     * @throws IllegalArgumentException if the text has another form
     */
    static Prices parse(String text) {
        Map<String, BigDecimal> named = new HashMap<>();
        for (String part : text.split(",", -1)) {
            Matcher entry = ENTRY.matcher(part);
            if (!entry.matches() || named.put(entry.group(1), new BigDecimal(entry.group(2))) != null) {
                throw malformed();
            }
        }
        BigDecimal input = named.get("input");
        BigDecimal output = named.get("output");
        if (input == null || output == null) {
            throw malformed();
        }
        return new Prices(
                input, output, named.getOrDefault("cachedInput", input), named.getOrDefault("cacheWrite", input));
    }

    /** Returns a copy with this price for input that the provider read from its cache. */
    public Prices withCachedInput(BigDecimal price) {
        return new Prices(values.input(), values.output(), price, values.cacheWrite());
    }

    /** Returns a copy with this price, in place of the input price, for input that the provider wrote to its cache. */
    public Prices withCacheWrite(BigDecimal price) {
        return new Prices(values.input(), values.output(), values.cachedInput(), price);
    }

    /** Returns them as {@code OPENAI_PRICES} takes them. */
    @Override
    public String toString() {
        return "input=" + values.input().toPlainString() + ",output="
                + values.output().toPlainString() + ",cachedInput="
                + values.cachedInput().toPlainString() + ",cacheWrite="
                + values.cacheWrite().toPlainString();
    }

    private static BigDecimal checked(BigDecimal price) {
        BigDecimal plain = price.stripTrailingZeros();
        if (plain.signum() < 0 || plain.scale() > MAX_DIGITS || (long) plain.precision() - plain.scale() > MAX_DIGITS) {
            throw new IllegalArgumentException("A price cannot be negative, and has at most twelve digits on each side "
                    + "of the point. Make it from text, as in new BigDecimal(\"0.30\").");
        }
        return plain;
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("The prices are malformed. Give what a million tokens cost, like "
                + "input=3,output=15,cachedInput=0.30,cacheWrite=3.75; the last two are optional.");
    }
}
