package dev.rivumi.run;

import dev.rivumi.core.internal.Texts;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whose run it is, how to tell a repeated submission, and which trace the run continues. Immutable. */
public final class SubmitOptions {
    /** The owner of a run that names none. */
    public static final String DEFAULT_OWNER = "default";

    private static final int MAX_LENGTH = 255;
    private static final SubmitOptions DEFAULTS = new SubmitOptions(DEFAULT_OWNER, null, null);
    private static final Pattern TRACE_PARENT = Pattern.compile("00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}");

    private final String owner;
    private final @Nullable String idempotencyKey;
    private final @Nullable String traceParent;

    private SubmitOptions(String owner, @Nullable String idempotencyKey, @Nullable String traceParent) {
        this.owner = owner;
        this.idempotencyKey = idempotencyKey;
        this.traceParent = traceParent;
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
        return new SubmitOptions(plain("An owner", owner), idempotencyKey, traceParent);
    }

    /**
     * Returns these options with a key. The same owner submitting the same request with it again gets the first run;
     * a different request is refused as {@code idempotency_conflict}.
     *
     * @throws IllegalArgumentException unless it is 1 to 255 characters, none of them a control
     */
    public SubmitOptions withIdempotencyKey(String key) {
        return new SubmitOptions(owner, plain("An idempotency key", key), traceParent);
    }

    /**
     * Returns these options with the span whose trace the run continues, on whichever host takes it. It is stored in
     * the run's first event. The HTTP client does not send it.
     *
     * @throws IllegalArgumentException unless it has the form of that W3C header, in version 00
     */
    public SubmitOptions withTraceParent(String traceParent) {
        if (!TRACE_PARENT.matcher(traceParent).matches()) {
            throw new IllegalArgumentException(
                    "A traceparent must be 00 and then 32, 16 and 2 lower-case hexadecimal digits, joined by hyphens.");
        }
        return new SubmitOptions(owner, idempotencyKey, traceParent);
    }

    /** Returns whose run it is. */
    public String owner() {
        return owner;
    }

    /** Returns the idempotency key, if there is one. */
    public Optional<String> idempotencyKey() {
        return Optional.ofNullable(idempotencyKey);
    }

    /** Returns the W3C {@code traceparent}, if there is one. */
    public Optional<String> traceParent() {
        return Optional.ofNullable(traceParent);
    }

    private static String plain(String what, String text) {
        if (text.isBlank() || !Texts.isPlain(text, MAX_LENGTH)) {
            throw new IllegalArgumentException(
                    what + " must be 1 to " + MAX_LENGTH + " characters, without control characters.");
        }
        return text;
    }
}
