package dev.rivumi.runtime;

import java.time.Duration;
import java.util.regex.Pattern;

/** Checks of what callers set. Each returns the value, or throws {@link IllegalArgumentException}. */
final class Arguments {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,62}");

    private Arguments() {}

    static String name(String whose, String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    whose + " name is up to 63 letters, digits, '.', '_' or '-', and starts with a letter or digit.");
        }
        return name;
    }

    static Duration timeout(String whose, Duration value, Duration longest, String inWords) {
        if (value.isNegative() || value.isZero() || value.compareTo(longest) > 0) {
            throw new IllegalArgumentException(
                    whose + " timeout must be positive and at most " + inWords + ", not " + value + ".");
        }
        return value;
    }

    static Duration atLeast(String name, Duration value, Duration least) {
        if (value.compareTo(least) < 0 || value.compareTo(Duration.ofDays(36_500)) > 0) {
            throw new IllegalArgumentException(name + " must be from " + least + " to 100 years, not " + value + ".");
        }
        return value;
    }

    static long atLeast(String name, long value, long least) {
        if (value < least) {
            throw new IllegalArgumentException(name + " must be at least " + least + ", not " + value + ".");
        }
        return value;
    }
}
