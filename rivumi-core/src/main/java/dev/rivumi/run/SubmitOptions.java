package dev.rivumi.run;

import dev.rivumi.core.internal.Texts;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whose run it is, and how to tell a repeated submission. Immutable. */
public final class SubmitOptions {
    /** The owner of a run that names none. */
    public static final String DEFAULT_OWNER = "default";

    private static final int MAX_LENGTH = 255;
    private static final SubmitOptions DEFAULTS = new SubmitOptions(DEFAULT_OWNER, null);

    private final String owner;
    private final @Nullable String idempotencyKey;

    private SubmitOptions(String owner, @Nullable String idempotencyKey) {
        this.owner = owner;
        this.idempotencyKey = idempotencyKey;
    }

    /** Returns the options for the default owner, with no idempotency key. */
    public static SubmitOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Returns these options for another owner (tenant). Over HTTP the owner comes from the bearer key instead.
     *
     * @throws IllegalArgumentException unless it is 1 to 255 characters, none of them a control
     */
    public SubmitOptions withOwner(String owner) {
        return new SubmitOptions(plain("An owner", owner), idempotencyKey);
    }

    /**
     * Returns these options with a key. The same owner submitting the same request with it again gets the first run;
     * a different request is refused as {@code idempotency_conflict}.
     *
     * @throws IllegalArgumentException unless it is 1 to 255 characters, none of them a control
     */
    public SubmitOptions withIdempotencyKey(String key) {
        return new SubmitOptions(owner, plain("An idempotency key", key));
    }

    /** Returns whose run it is. */
    public String owner() {
        return owner;
    }

    /** Returns the idempotency key, if there is one. */
    public Optional<String> idempotencyKey() {
        return Optional.ofNullable(idempotencyKey);
    }

    private static String plain(String what, String text) {
        if (text.isBlank() || !Texts.isPlain(text, MAX_LENGTH)) {
            throw new IllegalArgumentException(
                    what + " must be 1 to " + MAX_LENGTH + " characters, without control characters.");
        }
        return text;
    }
}
