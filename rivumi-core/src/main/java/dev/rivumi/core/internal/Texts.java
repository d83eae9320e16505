package dev.rivumi.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What counts as text, and how untrusted text is shown. */
public final class Texts {
    private static final int MAX_QUOTED = 300;
    private static final int MOST_NAMED = 10;

    private static final int NON_JOINER = 0x200C;
    private static final int JOINER = 0x200D;

    private Texts() {}

    /** Returns whether the bytes of a name or a link's target are UTF-8 without NUL. */
    public static boolean isText(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        return text.indexOf(0) < 0 && Arrays.equals(text.getBytes(UTF_8), bytes);
    }

    /** Returns whether no surrogate stands alone. Encoding such a string would silently replace it. */
    public static boolean isWellFormed(String text) {
        return UTF_8.newEncoder().canEncode(text);
    }

    /** Returns whether a code point can break a line, drive a terminal or reorder what is displayed. */
    static boolean isControl(int codePoint) {
        return Character.isISOControl(codePoint)
                || (codePoint >= 0x2028 && codePoint <= 0x202E)
                || (codePoint >= 0x2066 && codePoint <= 0x2069);
    }

    /** Returns whether it is well-formed text of at most {@code maxCharacters} code points, none a control. */
    public static boolean isPlain(String text, int maxCharacters) {
        return text.codePointCount(0, text.length()) <= maxCharacters
                && isWellFormed(text)
                && text.chars().noneMatch(Texts::isControl);
    }

    /** Spells out controls and what cannot be seen. With {@code keepLayout}, tabs, line ends and invisible marks stay. */
    public static String escape(String text, boolean keepLayout) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            int c = text.codePointAt(i);
            boolean unsafe = isControl(c) || Character.getType(c) == Character.SURROGATE;
            boolean layout = c == '\n' || c == '\t' || text.startsWith("\r\n", i);
            if (keepLayout ? unsafe && !layout : unsafe || isInvisible(c)) {
                shown.append(spelledOut(c));
            } else {
                shown.appendCodePoint(c);
            }
        }
        return shown.toString();
    }

    /** Joiners do not count, since scripts and emoji need them. */
    private static boolean isInvisible(int codePoint) {
        return Character.getType(codePoint) == Character.FORMAT && codePoint != JOINER && codePoint != NON_JOINER;
    }

    private static String spelledOut(int codePoint) {
        return switch (codePoint) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> String.format("\\u%04x", codePoint);
        };
    }

    /** Returns at most {@code maxCharacters} code points, and marks a cut. */
    public static String shorten(String text, int maxCharacters) {
        if (text.length() <= maxCharacters || text.codePointCount(0, text.length()) <= maxCharacters) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, maxCharacters)) + "...";
    }

    /** Returns untrusted text as it may stand in a message: short, on one line and in quotes. */
    public static String quote(String text) {
        return "'" + escape(shorten(text, MAX_QUOTED), false) + "'";
    }

    /** Quotes the first few, and counts the rest. */
    public static String quoteSome(List<String> texts) {
        return quoteSome(texts, MOST_NAMED);
    }

    public static String quoteSome(List<String> texts, int most) {
        return texts.stream().limit(most).map(Texts::quote).collect(Collectors.joining(", "))
                + (texts.size() > most ? " and " + number(texts.size() - most) + " more" : "");
    }

    /** Formats a count the same way under every locale. */
    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }
}
