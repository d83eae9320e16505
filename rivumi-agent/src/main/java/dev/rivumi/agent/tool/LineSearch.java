package dev.rivumi.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.Texts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;

/** Finds the lines that hold a text or match it as a regular expression. It ends in time, whatever the expression. */
final class LineSearch {
    private static final int MAX_MATCHES = 80;
    private static final int MAX_MATCH_CHARS = 200;
    private static final int MAX_PATTERN_CHARS = 1_000;

    private static final class OutOfTime extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final String literal;
    private final Predicate<String> regex;
    private final long deadline;
    private final List<String> matches = new ArrayList<>();
    private String caveat = "";
    private int shownChars;
    private boolean stopped;

    LineSearch(String pattern, Duration timeLimit) throws ToolException {
        if (pattern.isEmpty() || pattern.length() > MAX_PATTERN_CHARS) {
            throw new ToolException("The pattern must have 1 to " + MAX_PATTERN_CHARS + " characters.");
        }
        this.literal = pattern;
        this.regex = compile(pattern);
        this.deadline = System.nanoTime() + timeLimit.toNanos();
    }

    boolean wantsMore() {
        return !stopped;
    }

    void searchIn(String path, byte[] content) {
        if (stopped) {
            return;
        }
        String text = new String(content, UTF_8);
        try {
            requireTime();
            Iterator<String> lines =
                    (text.indexOf('\0') >= 0 ? "" : text).lines().iterator();
            for (int number = 1; lines.hasNext() && !stopped; number++) {
                String line = lines.next();
                if (line.contains(literal) || regex.test(line)) {
                    add(path + ":" + number + ":" + Texts.shorten(line, MAX_MATCH_CHARS));
                }
            }
        } catch (OutOfTime e) {
            stop("[The search ran out of time at " + path + ". Narrow the path or the glob, or simplify the pattern.]");
        } catch (StackOverflowError e) {
            // Java's matcher recurses for each repetition of a group.
            caveat = "[A line of " + path + " is too long for this pattern, so some files were not searched in full.]";
        }
    }

    String report() {
        return ((matches.isEmpty() ? "No matches." : String.join("\n", matches)) + "\n" + caveat).stripTrailing();
    }

    private Predicate<String> compile(String pattern) {
        try {
            return new TimedRegex(pattern, this::requireTime)::occursIn;
        } catch (PatternSyntaxException e) {
            caveat = "[Searched as plain text, since it is no regular expression: " + e.getDescription() + ".]";
            return line -> false;
        }
    }

    private void add(String match) {
        shownChars += match.length() + 1;
        if (matches.size() < MAX_MATCHES && shownChars <= OutputExcerpt.MAX_LENGTH) {
            matches.add(match);
        } else {
            stop("[There are more. Narrow the pattern or the path.]");
        }
    }

    private void stop(String why) {
        stopped = true;
        caveat = why;
    }

    private void requireTime() {
        if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
            throw new OutOfTime();
        }
    }
}
