package dev.rivumi.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What counts as text, and how untrusted text is shown. */
public final class Texts {
    private static final int MAX_QUOTED = 300;
    private static final int MOST_NAMED = 10;

    /** What can break a line, drive a terminal, or hide or reorder text. Joiners stay, since scripts and emoji need them. */
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}&&[^\\x{200C}\\x{200D}]]");

    private Texts() {}

    /** Returns whether the remaining bytes are UTF-8 without NUL, which is what a patch can carry. */
    public static boolean isText(ByteBuffer bytes) {
        ByteBuffer in = bytes.duplicate();
        CharsetDecoder decoder = UTF_8.newDecoder();
        CharBuffer out = CharBuffer.allocate(Math.min(in.remaining(), 8192));
        CoderResult result;
        do {
            result = decoder.decode(in, out.clear(), true);
            for (int i = 0; i < out.position(); i++) {
                if (out.get(i) == 0) {
                    return false;
                }
            }
        } while (result.isOverflow());
        return !result.isError();
    }

    /** Returns whether no surrogate stands alone. Encoding such a string would silently replace it. */
    public static boolean isWellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isSurrogate(c)
                    && (Character.isLowSurrogate(c)
                            || ++i == text.length()
                            || !Character.isLowSurrogate(text.charAt(i)))) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether a code point can break a line, drive a terminal or reorder what is displayed. */
    public static boolean isControl(int codePoint) {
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

    /** Returns a copy of the remaining bytes. */
    public static byte[] toArray(ByteBuffer bytes) {
        byte[] copy = new byte[bytes.remaining()];
        bytes.duplicate().get(copy);
        return copy;
    }

    /** Spells out what is unprintable; with {@code keepLayout}, not tabs, line ends, and marks such as a file's BOM. */
    public static String escape(String text, boolean keepLayout) {
        return UNPRINTABLE.matcher(text).replaceAll(found -> {
            int c = found.group().codePointAt(0);
            boolean layout = c == '\n' || c == '\t' || text.startsWith("\r\n", found.start());
            if (keepLayout && (layout || (Character.getType(c) == Character.FORMAT && !isControl(c)))) {
                return found.group();
            }
            return Matcher.quoteReplacement(
                    switch (c) {
                        case '\n' -> "\\n";
                        case '\r' -> "\\r";
                        case '\t' -> "\\t";
                        default -> String.format("\\u%04x", c);
                    });
        });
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
        return texts.stream().limit(MOST_NAMED).map(Texts::quote).collect(Collectors.joining(", "))
                + (texts.size() > MOST_NAMED ? " and " + number(texts.size() - MOST_NAMED) + " more" : "");
    }

    /** Formats a count the same way under every locale. */
    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }
}
