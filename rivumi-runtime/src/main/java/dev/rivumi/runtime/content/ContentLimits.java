package dev.rivumi.runtime.content;

/**
 * How much a store keeps.
 *
 * @param maxBytes of all content, that of set-ups included
 * @param maxSetupBytes of the outputs of set-ups together
 */
public record ContentLimits(long maxBytes, long maxSetupBytes) {
    public static final ContentLimits DEFAULTS = new ContentLimits(50L << 30, 10L << 30);
    public static final ContentLimits NONE = new ContentLimits(Long.MAX_VALUE, Long.MAX_VALUE);
}
