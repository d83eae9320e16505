package dev.rivumi.runtime.content;

import dev.rivumi.run.SubmitOptions;

/**
 * How much a store keeps.
 *
 * @param maxBytes of all content, that of set-ups included
 * @param maxBytesPerOwner of one named owner's content
 * @param maxSetupBytes of the outputs of set-ups together
 */
public record ContentLimits(long maxBytes, long maxBytesPerOwner, long maxSetupBytes) {
    public static final ContentLimits DEFAULTS = new ContentLimits(50L << 30, 25L << 30, 10L << 30);
    public static final ContentLimits NONE = new ContentLimits(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);

    /** The default owner is the application itself, which has nobody to leave room for. */
    long maxBytesOf(String owner) {
        return owner.equals(SubmitOptions.DEFAULT_OWNER) ? maxBytes : maxBytesPerOwner;
    }
}
