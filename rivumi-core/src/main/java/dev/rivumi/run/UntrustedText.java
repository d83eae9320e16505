package dev.rivumi.run;

import dev.rivumi.core.internal.Texts;

/**
 * Makes text from a sandbox, a model or a caller safe to log or print. Control characters, which could forge a log
 * line, drive a terminal or reorder what is shown, are spelled out as escapes.
 */
public final class UntrustedText {
    private UntrustedText() {}

    /** Returns the text on one line. */
    public static String line(String text) {
        return Texts.escape(text, false);
    }

    /** Returns the text's first {@code maxCharacters} on one line, with "..." if there were more. */
    public static String line(String text, int maxCharacters) {
        return line(Texts.shorten(text, maxCharacters));
    }

    /** Returns the text with its tabs and line ends kept, for showing output or a patch in a terminal. */
    public static String block(String text) {
        return Texts.escape(text, true);
    }
}
