package dev.rivumi.runtime.sandboxes;

import java.util.Locale;

/** What a sandbox is for. */
public enum SandboxRole {
    /** Unused, in a pool. */
    WARM,
    SETUP,
    AGENT,
    /** The checks on the original files. */
    BASELINE,
    CHECK,
    MANAGED;

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
