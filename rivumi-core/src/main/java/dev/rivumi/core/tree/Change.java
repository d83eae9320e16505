package dev.rivumi.core.tree;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How one path differs between two trees.
 *
 * @param before null if it was added
 * @param after null if it was deleted
 */
public record Change(@Nullable Entry before, @Nullable Entry after) {
    public String path() {
        return Objects.requireNonNull(after != null ? after : before).path();
    }
}
