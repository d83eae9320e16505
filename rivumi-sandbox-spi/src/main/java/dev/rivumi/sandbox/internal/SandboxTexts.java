package dev.rivumi.sandbox.internal;

import java.util.regex.Pattern;

/** Checks on text that has to reach the kernel unchanged, and a safe way to show text that came from a sandbox. */
public final class SandboxTexts {
    /** The rule of {@code UntrustedText} in rivumi-core, on which this module must not depend. */
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}&&[^\\x{200C}\\x{200D}]]");

    private static final int USUAL_QUOTE_CHARS = 600;

    private SandboxTexts() {}

    /** Refuses what a C string in UTF-8 cannot carry. */
    public static String requireExact(String text, String what) {
        for (int i = 0; i < text.length(); ) {
            int codePoint = text.codePointAt(i);
            if (codePoint == 0) {
                throw new IllegalArgumentException(what + " cannot hold NUL. Pass such bytes in a file or on stdin.");
            }
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                throw new IllegalArgumentException(what + " holds half a surrogate pair, which is not Unicode text.");
            }
            i += Character.charCount(codePoint);
        }
        return text;
    }

    /** Returns the text as one line that cannot steer a terminal. */
    public static String printable(String text) {
        return UNPRINTABLE
                .matcher(text.replace("\n", "\\n"))
                .replaceAll(found -> String.format("\\\\u%04x", found.group().codePointAt(0)));
    }

    public static String quote(String text) {
        return quote(text, USUAL_QUOTE_CHARS);
    }

    /** Returns the start of what a program or a service said, on one line and without its full stop. */
    public static String quote(String text, int maxChars) {
        String line = text.replaceAll("\\s+", " ").strip();
        return printable(line.substring(0, Math.min(line.length(), maxChars)).replaceFirst("\\.$", ""));
    }

    public static void requireVariable(String name, String value) {
        if (requireExact(name, "A variable's name").isEmpty() || name.indexOf('=') >= 0) {
            throw new IllegalArgumentException("A variable's name must not be empty or hold '='.");
        }
        requireExact(value, "A variable's value");
    }
}
