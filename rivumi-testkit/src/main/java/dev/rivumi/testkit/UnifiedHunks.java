package dev.rivumi.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Applies the hunks of one file in a unified diff. Bytes are held as one character each, so any encoding survives. */
final class UnifiedHunks {
    private static final Pattern RANGES = Pattern.compile("@@ -(\\d+)(?:,(\\d+))? \\+\\d+(?:,(\\d+))? @@");

    private UnifiedHunks() {}

    /**
     * Takes the hunks from the start of a diff's lines, and returns what they make of the content.
     *
     * @throws IllegalArgumentException if one is malformed or does not fit
     */
    static byte[] apply(Deque<String> diff, byte[] content) {
        String text = new String(content, ISO_8859_1);
        List<String> old = text.isEmpty() ? List.of() : List.of(text.split("(?<=\n)"));
        StringBuilder result = new StringBuilder();
        int done = 0;
        for (Matcher ranges = RANGES.matcher(peek(diff)); ranges.lookingAt(); ranges.reset(peek(diff))) {
            diff.remove();
            List<String> before = new ArrayList<>();
            List<String> after = new ArrayList<>();
            while (before.size() < length(ranges.group(2)) || after.size() < length(ranges.group(3))) {
                readLine(diff, before, after);
            }
            int at = find(before, old, done, Integer.parseInt(ranges.group(1)) - (before.isEmpty() ? 0 : 1));
            old.subList(done, at).forEach(result::append);
            after.forEach(result::append);
            done = at + before.size();
        }
        if (peek(diff).matches("(?s)(@@|\\+|-(?!-)).*")) {
            throw new IllegalArgumentException("A hunk does not say how long it is.");
        }
        old.subList(done, old.size()).forEach(result::append);
        return result.toString().getBytes(ISO_8859_1);
    }

    private static void readLine(Deque<String> diff, List<String> before, List<String> after) {
        if (diff.isEmpty()) {
            throw new IllegalArgumentException("A hunk is cut short.");
        }
        // A text block strips the space that marks an empty line of context.
        String line = diff.remove().replaceFirst("^\\z", " ");
        boolean unended = peek(diff).startsWith("\\");
        if (unended) {
            diff.remove();
        }
        String content = new String(line.substring(1).getBytes(UTF_8), ISO_8859_1) + (unended ? "" : "\n");
        if (!line.startsWith("+")) {
            before.add(content);
        }
        if (!line.startsWith("-")) {
            after.add(content);
        }
    }

    /** Like git, takes the match that is nearest to the stated line. */
    private static int find(List<String> wanted, List<String> lines, int first, int stated) {
        return IntStream.rangeClosed(first, lines.size() - wanted.size())
                .filter(at -> lines.subList(at, at + wanted.size()).equals(wanted))
                .boxed()
                .min(Comparator.comparingInt(at -> Math.abs(at - stated)))
                .orElseThrow(() -> new IllegalArgumentException("A hunk does not fit."));
    }

    private static String peek(Deque<String> diff) {
        return Objects.requireNonNullElse(diff.peek(), "");
    }

    private static int length(@Nullable String stated) {
        return stated == null ? 1 : Integer.parseInt(stated);
    }
}
