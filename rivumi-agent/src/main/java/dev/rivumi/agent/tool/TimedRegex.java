package dev.rivumi.agent.tool;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A model's regular expression, which may run in the host's JVM and so must be stoppable. Java's matcher cannot be
 * interrupted, but its input can throw. For one thread.
 */
final class TimedRegex {
    private static final int READS_PER_CHECK = 1 << 10;

    /** An escape, a class, the start of a group or any other character, and then its quantifier. */
    private static final Pattern TOKEN = Pattern.compile("(?:\\\\[pPx]\\{\\w+}|\\\\[^cQEkN]"
            + "|\\[\\^?+]?+(?:\\\\[^cQE]|[^\\]\\[\\\\])*+]"
            + "|\\((?:\\?(?:[:=!]|<[=!]|i[:)]))?+(?![?*+{])"
            + "|[^\\\\\\[({?*+])"
            + "(?:(?:[?*+]|\\{\\d{1,4}(?:,\\d{0,4})?})[?+]?)?");

    private static final Pattern MAY_READ_NOTHING = Pattern.compile("[(^$]|\\\\[bBAZzG\\d]");

    /** Matches anywhere, and asks the input for its length. Without it, backtracking could go on without a read. */
    private static final String PROBE = "(?=)";

    private final Matcher matcher;
    private final Runnable check;
    private int reads;

    /**
     * Compiles an expression.
     *
     * @param check runs now and then during a match, and ends it by throwing
     * @throws PatternSyntaxException if it is malformed, or uses rare syntax
     */
    TimedRegex(String regex, Runnable check) {
        StringBuilder probed = new StringBuilder();
        Matcher token = TOKEN.matcher(regex);
        for (int at = 0; at < regex.length(); at = token.end()) {
            if (!token.region(at, regex.length()).lookingAt()) {
                throw new PatternSyntaxException("Unsupported syntax at character " + (at + 1), regex, at);
            }
            probed.append(MAY_READ_NOTHING.matcher(token.group()).lookingAt() ? PROBE : "")
                    .append(token.group());
        }
        this.matcher = Pattern.compile(probed.toString()).matcher("").useTransparentBounds(true);
        this.check = check;
    }

    boolean occursIn(String line) {
        return matcher.reset(new Watched(line)).find();
    }

    private final class Watched implements CharSequence {
        private final String line;

        Watched(String line) {
            this.line = line;
        }

        @Override
        public char charAt(int index) {
            onRead();
            return line.charAt(index);
        }

        @Override
        public int length() {
            onRead();
            return line.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return line.subSequence(start, end);
        }

        @Override
        public String toString() {
            return line;
        }

        private void onRead() {
            if (++reads % READS_PER_CHECK == 0) {
                check.run();
            }
        }
    }
}
