package dev.rivumi.sandbox;

import java.time.Instant;
import java.util.Map;

/**
 * A sandbox that {@link SandboxProvider#list} found.
 *
 * @param id the id that its spec chose
 * @param labels the labels that its spec gave
 * @param created when it was created
 */
public record SandboxInfo(String id, Map<String, String> labels, Instant created) {
    /** Copies the labels. */
    public SandboxInfo {
        labels = Map.copyOf(labels);
    }
}
