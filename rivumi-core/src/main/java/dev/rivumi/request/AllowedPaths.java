package dev.rivumi.request;

import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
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
    private static final int MAX_GLOB_LENGTH = 255;

    private final List<String> patterns;
    private final NavigableSet<String> names = new TreeSet<>();
    private final List<Glob> included = new ArrayList<>();
    private final List<Glob> excluded = new ArrayList<>();
    private final List<Glob> excludedFolded = new ArrayList<>();

    private AllowedPaths(List<String> patterns) {
        this.patterns = List.copyOf(patterns);
        for (String pattern : patterns) {
            String body = body(pattern);
            if (pattern.startsWith("!")) {
                excluded.add(new Glob(body));
                excludedFolded.add(new Glob(PathRules.fold(body)));
            } else if (isExactName(pattern)) {
                names.add(body);
            } else {
                included.add(new Glob(body));
            }
        }
    }

    /**
     * Returns the matcher for the patterns.
     *
     * @throws IllegalArgumentException if one is malformed
     */
    public static AllowedPaths of(List<String> patterns) {
        for (String pattern : patterns) {
            problem(pattern).ifPresent(problem -> {
                throw new IllegalArgumentException("The allowed path " + Texts.quote(pattern) + " " + problem + ".");
            });
        }
        return new AllowedPaths(patterns);
    }

    /** Returns what is wrong with a pattern, worded to follow it in a sentence. */
    static Optional<String> problem(String pattern) {
        String body = body(pattern);
        return PathRules.problem(body).or(() -> {
            if (!isExactName(pattern) && pattern.codePointCount(0, pattern.length()) > MAX_GLOB_LENGTH) {
                return Optional.of("is a pattern longer than " + MAX_GLOB_LENGTH + " characters");
            }
            for (String name : (body + "/" + PathRules.fold(body)).split("/", -1)) {
                if (name.contains("**") && !name.equals("**")) {
                    return Optional.of("has '**' inside a name; give it slashes of its own, as in src/**/*.py");
                }
            }
            return Optional.empty();
        });
    }

    static boolean isExactName(String pattern) {
        return !pattern.startsWith("!") && !pattern.endsWith("/") && !pattern.contains("*") && !pattern.contains("?");
    }

    private static String body(String pattern) {
        String body = pattern.startsWith("!") ? pattern.substring(1) : pattern;
        return body.endsWith("/") ? body + "**" : body;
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
        return (names.contains(path) || included.stream().anyMatch(glob -> glob.matches(path))) && !isExcluded(path);
    }

    /** Returns whether the path is allowed by its exact name, which beats {@code .gitignore} and the junk list. */
    public boolean allowsByName(String path) {
        return names.contains(path) && !isExcluded(path);
    }

    /** Returns whether anything below the folder might be allowed. If not, the folder need not be looked into. */
    public boolean mayAllowBelow(String folder) {
        return namesFileBelow(folder)
                || (included.stream().anyMatch(glob -> glob.canMatchBelow(folder)) && !isExcluded(folder));
    }

    /** Returns whether the exact name of some file below the folder is among the patterns. */
    public boolean namesFileBelow(String folder) {
        String next = names.ceiling(folder + "/");
        return next != null && next.startsWith(folder + "/");
    }

    private boolean isExcluded(String path) {
        if (excluded.isEmpty()) {
            return false;
        }
        // Both forms are tried, since folding can change how many characters a '?' has to cover.
        String folded = PathRules.fold(path);
        return excluded.stream().anyMatch(glob -> glob.matchesOrContains(path))
                || excludedFolded.stream().anyMatch(glob -> glob.matchesOrContains(folded));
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
