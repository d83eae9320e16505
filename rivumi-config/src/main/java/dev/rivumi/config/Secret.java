package dev.rivumi.config;

import java.util.Objects;

/** A key, password or token. It cannot be read back, so neither a log nor a serializer shows it. */
public final class Secret {
    final String text;

    private Secret(String text) {
        this.text = text;
    }

    /** Wraps the text. Binders find this method by its name. */
    public static Secret valueOf(String text) {
        return new Secret(Objects.requireNonNull(text, "text"));
    }

    @Override
    public String toString() {
        return "[secret]";
    }
}
