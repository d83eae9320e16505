package dev.rivumi.sandbox;

import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A sandbox that {@link SandboxProvider#list} found. Immutable. */
public final class SandboxInfo {
    private final String id;
    private final Map<String, String> labels;
    private final Instant createdAt;

    private SandboxInfo(String id, Map<String, String> labels, Instant createdAt) {
        this.id = Objects.requireNonNull(id, "id");
        this.labels = Map.copyOf(labels);
        this.createdAt = Objects.requireNonNull(createdAt, "createdAt");
    }

    /** Returns a sandbox's entry in a listing, for backends and for tests. */
    public static SandboxInfo of(String id, Map<String, String> labels, Instant createdAt) {
        return new SandboxInfo(id, labels, createdAt);
    }

    /** Returns the id that its spec chose. */
    public String id() {
        return id;
    }

    /** Returns the labels that its spec gave. */
    public Map<String, String> labels() {
        return labels;
    }

    /** Returns when it was created. */
    public Instant createdAt() {
        return createdAt;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SandboxInfo that
                && id.equals(that.id)
                && labels.equals(that.labels)
                && createdAt.equals(that.createdAt);
    }

    @Override
    public int hashCode() {
        return Objects.hash(id, labels, createdAt);
    }

    @Override
    public String toString() {
        return "SandboxInfo[" + id + ", " + labels + ", " + createdAt + "]";
    }
}
