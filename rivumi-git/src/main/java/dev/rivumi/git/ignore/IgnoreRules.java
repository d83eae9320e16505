package dev.rivumi.git.ignore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ignore files in force in one folder: its own, then those above it. Thread-safe. */
public final class IgnoreRules {
    /** The name of the file that holds a folder's rules. */
    public static final String FILE_NAME = ".gitignore";

    private static final Pattern BYTE_ORDER_MARK = Pattern.compile("^\357\273\277");

    /** The rules are too many or too slow to apply, which no real project's are. */
    public static final class TooComplexException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        TooComplexException() {
            super("The project's .gitignore files are too large or complex to apply. Simplify them.");
        }
    }

    /** What the last rule that matches a path says of it. */
    public enum Match {
        NONE,
        LISTED,
        NEGATED
    }

    private final @Nullable IgnoreRules outer;
    private final int depth;
    private final List<IgnorePattern> patterns;
    private final boolean ignoreCase;
    private final MatchingBudget budget;

    private IgnoreRules(
            @Nullable IgnoreRules outer,
            int depth,
            List<IgnorePattern> patterns,
            boolean ignoreCase,
            MatchingBudget budget) {
        this.ignoreCase = ignoreCase;
        this.outer = outer;
        this.depth = depth;
        this.patterns = patterns;
        this.budget = budget;
    }

    /** Returns the rules of a tree that has none yet. */
    public static IgnoreRules none() {
        return new IgnoreRules(null, 0, List.of(), false, new MatchingBudget());
    }

    /** Reads a file of patterns as git does: one byte to a char, and without UTF-8's byte order mark. */
    public static String textOf(byte[] file) {
        return BYTE_ORDER_MARK.matcher(new String(file, ISO_8859_1)).replaceFirst("");
    }

    /** Returns these rules, overridden by an ignore file in the given folder; {@code ""} is the root. Like git, it takes bytes in any encoding. */
    public IgnoreRules with(String folder, byte[] file) {
        String text = textOf(file);
        List<IgnorePattern> parsed = new ArrayList<>();
        for (int start = 0; start < text.length(); ) {
            int newline = text.indexOf('\n', start);
            int end = newline < 0 ? text.length() : newline;
            int contentEnd = end > start && text.charAt(end - 1) == '\r' ? end - 1 : end;
            if (contentEnd > start && text.charAt(start) != '#') {
                budget.hold(contentEnd - start);
                IgnorePattern.parse(text.substring(start, contentEnd), ignoreCase)
                        .ifPresent(parsed::add);
            }
            start = end + 1;
        }
        return parsed.isEmpty()
                ? this
                : new IgnoreRules(
                        this, folder.isEmpty() ? 0 : folder.split("/", -1).length, parsed, ignoreCase, budget);
    }

    /** Returns no rules, on the same budget, for a repository with the given {@code core.ignorecase}. */
    public IgnoreRules restarted(boolean ignoreCase) {
        return new IgnoreRules(null, 0, List.of(), ignoreCase, budget);
    }

    /** Returns whether an entry of this folder is ignored. The caller answers for ignored folders above it. */
    public boolean ignores(String path, boolean isFolder) {
        return match(path, isFolder) == Match.LISTED;
    }

    public Match match(String path, boolean isFolder) {
        if (outer == null) {
            return Match.NONE;
        }
        String[] names = new String(path.getBytes(UTF_8), ISO_8859_1).split("/", -1);
        try (MatchingBudget.Steps steps = budget.steps()) {
            for (IgnoreRules rules = this; rules != null; rules = rules.outer) {
                for (int i = rules.patterns.size() - 1; i >= 0; i--) {
                    if (rules.patterns.get(i).matches(names, rules.depth, isFolder, steps)) {
                        return rules.patterns.get(i).negated() ? Match.NEGATED : Match.LISTED;
                    }
                }
            }
        }
        return Match.NONE;
    }
}
