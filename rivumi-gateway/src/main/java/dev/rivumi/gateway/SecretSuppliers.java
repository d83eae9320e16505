package dev.rivumi.gateway;

import java.util.function.Supplier;

/** Reads a secret from the operator's supplier without ever quoting it. */
final class SecretSuppliers {
    private SecretSuppliers() {}

    /**
     * Returns the secret without the white space that a file adds, fit for an HTTP header.
     *
     * @throws IllegalArgumentException if there is no such secret; the message starts with {@code what}
     */
    static String fetch(Supplier<String> supplier, String what) {
        String secret = fetchAnyText(supplier, what);
        if (!secret.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw new IllegalArgumentException(
                    what + " holds a line break or a character outside ASCII. Copy it again from its source.");
        }
        return secret;
    }

    /** As {@link #fetch}, for a secret that is encoded before it is sent. */
    static String fetchAnyText(Supplier<String> supplier, String what) {
        String secret;
        try {
            secret = supplier.get();
        } catch (Exception e) {
            // Also a checked one, which Kotlin can throw.
            // The cause is left out because a secret store's error may quote what it read.
            throw new IllegalArgumentException(what + " could not be read: its supplier threw "
                    + e.getClass().getName() + ".");
        }
        String stripped = secret == null ? "" : secret.replace("\uFEFF", "").strip();
        if (stripped.isEmpty()) {
            throw new IllegalArgumentException(what + " is missing. Make its supplier return it.");
        }
        return stripped;
    }
}
