package dev.rivumi.git.ignore;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * One line of a .gitignore. Like git it matches bytes, so all strings here hold one byte to a char.
 *
 * <p>JGit's matcher is not used: it compiles to backtracking regular expressions, and a request's rules and an agent's
 * names are both untrusted. Here a match takes at most the product of the two lengths.
 */
final class IgnorePattern {
    // A name is a list of byte sets. These two stand for wildcards, and are told by identity.
    private static final BitSet STAR = new BitSet();
    private static final BitSet[] ANY_FOLDERS = {};

    private static final BitSet ANY_BYTE = where(c -> true);
    private static final BitSet[] LITERALS =
            IntStream.range(0, 256).mapToObj(b -> where(c -> c == b)).toArray(BitSet[]::new);
    private static final BitSet[] CASELESS = IntStream.range(0, 256)
            .mapToObj(b -> where(c -> c == b || c == otherCase(b)))
            .toArray(BitSet[]::new);
    private static final Map<String, BitSet> CLASSES = Map.ofEntries(
            Map.entry("alnum", ranges("09AZaz")),
            Map.entry("alpha", ranges("AZaz")),
            Map.entry("blank", ranges("  \t\t")),
            Map.entry("cntrl", ranges("\0\037\177\177")),
            Map.entry("digit", ranges("09")),
            Map.entry("graph", ranges("!~")),
            Map.entry("lower", ranges("az")),
            Map.entry("print", ranges(" ~")),
            Map.entry("punct", ranges("!/:@[`{~")),
            Map.entry("space", ranges("  \t\n\r\r")),
            Map.entry("upper", ranges("AZ")),
            Map.entry("xdigit", ranges("09AFaf")));

    private final boolean negated;
    private final boolean foldersOnly;
    private final boolean anchored;
    private final BitSet[][] names;

    private IgnorePattern(boolean negated, boolean foldersOnly, boolean anchored, BitSet[][] names) {
        this.negated = negated;
        this.foldersOnly = foldersOnly;
        this.anchored = anchored;
        this.names = names;
    }

    /** Returns nothing for a line that can match nothing, such as one with an unclosed bracket. */
    static Optional<IgnorePattern> parse(String line, boolean ignoreCase) {
        boolean negated = line.startsWith("!");
        String body = trimSpaces(line).substring(negated ? 1 : 0);
        boolean foldersOnly = body.endsWith("/");
        body = body.substring(0, body.length() - (foldersOnly ? 1 : 0));
        boolean anchored = body.contains("/");
        List<BitSet[]> names = new ArrayList<>();
        List<BitSet> name = new ArrayList<>();
        for (int i = body.startsWith("/") ? 1 : 0; i < body.length(); i++) {
            char c = body.charAt(i);
            if (c == '*' || c == '?') {
                name.add(c == '*' ? STAR : ANY_BYTE);
            } else if (c == '[') {
                BitSet set = new BitSet();
                i = readBracket(body, i + 1, set, ignoreCase);
                name.add(set);
            } else if (c != '\\' || ++i < body.length()) {
                if (body.charAt(i) == '/') {
                    names.add(finish(name, anchored));
                } else {
                    name.add((ignoreCase ? CASELESS : LITERALS)[body.charAt(i)]);
                }
            }
            if (i >= body.length()) {
                return Optional.empty();
            }
        }
        names.add(finish(name, anchored));
        if (names.get(names.size() - 1) == ANY_FOLDERS) {
            names.add(new BitSet[] {STAR});
        }
        return Optional.of(new IgnorePattern(negated, foldersOnly, anchored, names.toArray(BitSet[][]::new)));
    }

    boolean negated() {
        return negated;
    }

    /** Matches the path's names from index {@code from} on. */
    boolean matches(String[] path, int from, boolean isFolder, MatchingBudget.Steps steps) {
        steps.spend();
        if (foldersOnly && !isFolder) {
            return false;
        }
        if (!anchored) {
            return matches(names[0], path[path.length - 1], steps);
        }
        int p = 0;
        int afterStar = -1;
        int retryAt = 0;
        for (int n = from; n < path.length; ) {
            steps.spend();
            if (p < names.length && names[p] == ANY_FOLDERS) {
                afterStar = ++p;
                retryAt = n;
            } else if (p < names.length && matches(names[p], path[n], steps)) {
                p++;
                n++;
            } else if (afterStar < 0) {
                return false;
            } else {
                p = afterStar;
                n = ++retryAt;
            }
        }
        return p == names.length;
    }

    @SuppressWarnings("ReferenceEquality") // STAR is a marker, equal in content to an empty bracket.
    private static boolean matches(BitSet[] pattern, String name, MatchingBudget.Steps steps) {
        if (pattern.length == 0 || name.isEmpty()) {
            return false;
        }
        // Most rules are of the form *.ext, and the last byte settles them.
        BitSet last = pattern[pattern.length - 1];
        if (last != STAR && !last.get(name.charAt(name.length() - 1))) {
            return false;
        }
        int p = 0;
        int afterStar = -1;
        int retryAt = 0;
        for (int n = 0; n < name.length() || (p < pattern.length && pattern[p] == STAR); ) {
            steps.spend();
            if (p < pattern.length && pattern[p] == STAR) {
                afterStar = ++p;
                retryAt = n;
            } else if (p < pattern.length && pattern[p].get(name.charAt(n))) {
                p++;
                n++;
            } else if (afterStar < 0) {
                return false;
            } else {
                p = afterStar;
                n = ++retryAt;
            }
        }
        return p == pattern.length;
    }

    @SuppressWarnings("ReferenceEquality") // As above.
    private static BitSet[] finish(List<BitSet> name, boolean anchored) {
        boolean onlyStars = name.size() > 1 && name.stream().allMatch(set -> set == STAR);
        BitSet[] finished = anchored && onlyStars ? ANY_FOLDERS : name.toArray(BitSet[]::new);
        name.clear();
        return finished;
    }

    /** Fills the set from a bracket's inside, and returns the index of its end, or the length if it is malformed. */
    private static int readBracket(String body, int start, BitSet set, boolean ignoreCase) {
        boolean inverted = body.startsWith("!", start) || body.startsWith("^", start);
        int first = inverted ? start + 1 : start;
        int previous = -1;
        int close = -1;
        for (int i = first; i < body.length(); i++) {
            char c = body.charAt(i);
            if (c == ']' && i > first) {
                if (ignoreCase) {
                    set.or(where(b -> set.get(otherCase(b))));
                }
                set.flip(0, inverted ? 256 : 0);
                return i;
            }
            close = close < i + 2 && body.startsWith("[:", i) ? body.indexOf(']', i + 2) : close;
            if (body.startsWith("[:", i) && (close < 0 || (close > i + 2 && body.charAt(close - 1) == ':'))) {
                BitSet named = close < 0 ? null : CLASSES.get(body.substring(i + 2, close - 1));
                if (named == null) {
                    break;
                }
                set.or(named);
                previous = -1;
                i = close;
                continue;
            }
            boolean range = c == '-' && previous >= 0 && i + 1 < body.length() && body.charAt(i + 1) != ']';
            i += range ? 1 : 0;
            if (body.charAt(i) == '\\' && ++i == body.length()) {
                break;
            }
            char member = body.charAt(i);
            set.set(range ? Math.min(previous, member + 1) : member, member + 1);
            previous = range ? -1 : member;
        }
        return body.length();
    }

    private static String trimSpaces(String line) {
        int end = 0;
        for (int i = 0; i < line.length(); i++) {
            if (line.charAt(i) != ' ') {
                i += line.charAt(i) == '\\' ? 1 : 0;
                end = Math.min(i + 1, line.length());
            }
        }
        return line.substring(0, end);
    }

    /** Git folds only ASCII letters. */
    private static int otherCase(int b) {
        return b < 0x80 && Character.isLetter(b) ? b ^ 0x20 : b;
    }

    private static BitSet ranges(String bounds) {
        BitSet set = new BitSet();
        for (int i = 0; i < bounds.length(); i += 2) {
            set.set(bounds.charAt(i), bounds.charAt(i + 1) + 1);
        }
        return set;
    }

    private static BitSet where(IntPredicate member) {
        BitSet set = new BitSet();
        IntStream.range(0, 256).filter(member).forEach(set::set);
        return set;
    }
}
