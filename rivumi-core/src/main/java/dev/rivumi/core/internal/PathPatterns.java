package dev.rivumi.core.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** The matcher behind a request's allowed paths, with what the host needs to prune a walk. Immutable. */
public final class PathPatterns {
    private static final int MAX_GLOB_LENGTH = 255;

    private final NavigableSet<String> names = new TreeSet<>();
    private final List<Glob> included = new ArrayList<>();
    private final List<Glob> excluded = new ArrayList<>();
    private final List<Glob> excludedFolded = new ArrayList<>();

    /** Compiles patterns that have no {@link #problem}. */
    public PathPatterns(List<String> patterns) {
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

    /** Returns what is wrong with a pattern, worded to follow it in a sentence. */
    public static Optional<String> problem(String pattern) {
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

    public static boolean isExactName(String pattern) {
        return !pattern.startsWith("!") && !pattern.endsWith("/") && !pattern.contains("*") && !pattern.contains("?");
    }

    private static String body(String pattern) {
        String body = pattern.startsWith("!") ? pattern.substring(1) : pattern;
        return body.endsWith("/") ? body + "**" : body;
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
}
