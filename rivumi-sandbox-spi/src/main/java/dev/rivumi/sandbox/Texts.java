package dev.rivumi.sandbox;

/** Checks on text that has to reach the kernel unchanged, and a safe way to show text that came from a sandbox. */
final class Texts {
    private Texts() {}

    /** Refuses what a C string in UTF-8 cannot carry. */
    static String requireExact(String text, String what) {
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
    static String printable(String text) {
        return text.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?");
    }

    static void requireVariable(String name, String value) {
        if (requireExact(name, "A variable's name").isEmpty() || name.indexOf('=') >= 0) {
            throw new IllegalArgumentException("A variable's name must not be empty or hold '='.");
        }
        requireExact(value, "A variable's value");
    }
}
