package dev.rivumi.config.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Splits a command written on one line into arguments: at spaces, except inside quotes. Nothing is expanded. */
public final class CommandWords {
    private static final Pattern PIECE = Pattern.compile("\\G(?:(\\s+)|'([^']*)'|\"([^\"]*)\"|([^\\s'\"]+))");

    private CommandWords() {}

    /** Returns a line that splits into these arguments. */
    public static String join(List<String> argv) {
        return argv.stream()
                .map(word -> "'" + word.replace("'", "'\"'\"'") + "'")
                .collect(Collectors.joining(" "));
    }

    public static List<String> split(String command) {
        String text = command.strip() + " ";
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        int end = 0;
        for (Matcher piece = PIECE.matcher(text); piece.find(); end = piece.end()) {
            if (piece.group(1) != null) {
                words.add(word.toString());
                word.setLength(0);
            } else {
                word.append(
                        piece.group(2) != null
                                ? piece.group(2)
                                : piece.group(3) != null ? piece.group(3) : piece.group(4));
            }
        }
        if (end < text.length() || words.get(0).isEmpty()) {
            throw new IllegalArgumentException(
                    "Cannot read '" + command + "' as a command. Name a program, and close every quote.");
        }
        return words;
    }
}
