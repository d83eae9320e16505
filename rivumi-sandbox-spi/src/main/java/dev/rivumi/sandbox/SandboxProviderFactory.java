package dev.rivumi.sandbox;

import java.util.Map;

/** The service that a backend registers with {@link java.util.ServiceLoader}. Constructing one does no I/O. */
public interface SandboxProviderFactory {
    /** Returns the name that users load this backend by, such as {@code local}. Thread-safe; never blocks. */
    String name();

    /**
     * Opens a provider. Thread-safe and quick: whether the backend works here is for {@link SandboxProvider#probe()}
     * to say.
     *
     * @throws IllegalArgumentException if a setting is unknown or malformed
     */
    SandboxProvider open(Map<String, String> settings);
}
