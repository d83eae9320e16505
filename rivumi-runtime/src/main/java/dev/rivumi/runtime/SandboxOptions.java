package dev.rivumi.runtime;

import dev.rivumi.request.RequestPolicy;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which sandbox {@link Rivumi#openSandbox(SandboxOptions)} opens, and whose it is. Immutable. */
public final class SandboxOptions {
    private static final String RESERVED_LABELS = "rivumi.";
    private static final SandboxOptions DEFAULTS = new SandboxOptions(
            RequestPolicy.DEFAULT_ENVIRONMENT,
            Duration.ofMinutes(15),
            SubmitOptions.DEFAULT_OWNER,
            Map.of(),
            null,
            false);

    private final String environment;
    private final Duration maxIdle;
    private final String owner;
    private final Map<String, String> labels;
    private final @Nullable String key;
    private final boolean setupOptional;

    private SandboxOptions(
            String environment,
            Duration maxIdle,
            String owner,
            Map<String, String> labels,
            @Nullable String key,
            boolean setupOptional) {
        this.environment = environment;
        this.maxIdle = maxIdle;
        this.owner = owner;
        this.labels = Map.copyOf(labels);
        this.key = key;
        this.setupOptional = setupOptional;
    }

    /** Returns the options for the default environment and owner, with 15 idle minutes, no labels and no key. */
    public static SandboxOptions defaults() {
        return DEFAULTS;
    }

    /** Returns these options for the environment of this name. */
    public SandboxOptions withEnvironment(String environment) {
        return new SandboxOptions(
                Objects.requireNonNull(environment, "environment"), maxIdle, owner, labels, key, setupOptional);
    }

    /**
     * Returns these options with how long the sandbox may go without a call in progress before it is destroyed.
     *
     * @throws IllegalArgumentException unless it is from a millisecond to 100 years
     */
    public SandboxOptions withMaxIdle(Duration maxIdle) {
        Duration checked = Arguments.atLeast("maxIdle", maxIdle, Duration.ofMillis(1));
        return new SandboxOptions(environment, checked, owner, labels, key, setupOptional);
    }

    /**
     * Returns these options for another owner (tenant). Owners share no key, no saved file and no cache.
     *
     * @throws IllegalArgumentException unless it is 1 to 255 characters, none of them a control
     */
    public SandboxOptions withOwner(String owner) {
        String checked = SubmitOptions.defaults().withOwner(owner).owner();
        return new SandboxOptions(environment, maxIdle, checked, labels, key, setupOptional);
    }

    /**
     * Returns these options with one more label, by which the backend's own tools find the sandbox.
     *
     * @throws IllegalArgumentException if a {@link SandboxSpec} cannot have it, or its name starts with {@code rivumi.}
     */
    public SandboxOptions withLabel(String name, String value) {
        if (name.startsWith(RESERVED_LABELS)) {
            throw new IllegalArgumentException(
                    "Labels that start with '" + RESERVED_LABELS + "' are the runtime's own. Use another name.");
        }
        Map<String, String> more = new HashMap<>(labels);
        more.putAll(SandboxSpec.builder().label(name, value).build().labels());
        return new SandboxOptions(environment, maxIdle, owner, more, key, setupOptional);
    }

    /**
     * Returns these options with the key under which the sandbox is saved and found again, such as a conversation's id.
     * It may be any text. Only its digest is stored.
     *
     * @throws IllegalArgumentException if it is empty, which would join all conversations that lack an id
     */
    public SandboxOptions withKey(String key) {
        if (key.isEmpty()) {
            throw new IllegalArgumentException("A sandbox's key must not be empty.");
        }
        return new SandboxOptions(environment, maxIdle, owner, labels, key, setupOptional);
    }

    /** Returns these options such that a set-up with inputs is left out with a warning in the log, and not refused. */
    public SandboxOptions withOptionalSetup() {
        return new SandboxOptions(environment, maxIdle, owner, labels, key, true);
    }

    /** Returns whether a set-up with inputs may be left out. */
    public boolean isSetupOptional() {
        return setupOptional;
    }

    /** Returns the name of the environment. */
    public String environment() {
        return environment;
    }

    /** Returns how long the sandbox may be idle. */
    public Duration maxIdle() {
        return maxIdle;
    }

    /** Returns whose sandbox it is. */
    public String owner() {
        return owner;
    }

    /** Returns the labels, which are added to the environment's. */
    public Map<String, String> labels() {
        return labels;
    }

    /** Returns the key, if there is one. */
    public Optional<String> key() {
        return Optional.ofNullable(key);
    }
}
