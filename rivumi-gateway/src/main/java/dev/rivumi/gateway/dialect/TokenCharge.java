package dev.rivumi.gateway.dialect;

/**
 * The tokens that one call is charged.
 *
 * @param input all input, of which {@code cachedInput} and {@code cacheWrites} are parts
 * @param output all output, of which {@code reasoning} is a part
 */
public record TokenCharge(long input, long cachedInput, long cacheWrites, long output, long reasoning) {
    /** The charge for a call that the provider did no work on. */
    public static final TokenCharge NONE = new TokenCharge(0, 0, 0, 0, 0);

    /** Lowers a part that a provider reports as larger than its whole. */
    public TokenCharge {
        cacheWrites = Math.min(cacheWrites, input);
        cachedInput = Math.min(cachedInput, input - cacheWrites);
        reasoning = Math.min(reasoning, output);
    }
}
