package dev.rivumi.config;

/** A setting that cannot be used. Its message names the key, and never holds a secret. */
public final class InvalidSettingException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final String key;
    private final String reason;

    InvalidSettingException(String key, String reason) {
        super(key + ": " + reason);
        this.key = key;
        this.reason = reason;
    }

    /** Returns the key, such as {@code models[0].base-url}. */
    public String key() {
        return key;
    }

    /** Returns the cause and the remedy. */
    public String reason() {
        return reason;
    }
}
