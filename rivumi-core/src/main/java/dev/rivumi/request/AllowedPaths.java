package dev.rivumi.request;

import dev.rivumi.core.internal.PathPatterns;
import dev.rivumi.core.internal.Texts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files that a run may change. Immutable.
 *
 * <p>A pattern is matched against the whole path from the root. {@code *} and {@code ?} stay within one name, {@code
 * **} spans any number of folders, a final {@code /} means all below, and every other character is literal. A pattern
 * that starts with {@code !} excludes what it matches and all below that, in any letter case, wherever it stands in
 * the list.
 */
public final class AllowedPaths {
    private final List<String> patterns;
    private final PathPatterns matcher;

    private AllowedPaths(List<String> patterns) {
        this.patterns = List.copyOf(patterns);
        this.matcher = new PathPatterns(this.patterns);
    }

    /**
     * Returns the matcher for the patterns.
     *
     * @throws IllegalArgumentException if one is malformed
     */
    public static AllowedPaths of(List<String> patterns) {
        for (String pattern : patterns) {
            PathPatterns.problem(pattern).ifPresent(problem -> {
                throw new IllegalArgumentException("The allowed path " + Texts.quote(pattern) + " " + problem + ".");
            });
        }
        return new AllowedPaths(patterns);
    }

    /** Returns the patterns as the request gave them. */
    public List<String> patterns() {
        return patterns;
    }

    /** Returns whether there are none, which makes the run read-only. */
    public boolean isEmpty() {
        return patterns.isEmpty();
    }

    /** Returns whether the file at this path may be changed. The time is linear in the path's length. */
    public boolean allows(String path) {
        return matcher.allows(path);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AllowedPaths that && patterns.equals(that.patterns);
    }

    @Override
    public int hashCode() {
        return patterns.hashCode();
    }

    @Override
    public String toString() {
        return patterns.toString();
    }
}
