package dev.rivumi.sandbox.guest.backend;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a backend's settings. An unknown or malformed one is an {@link IllegalArgumentException}, which never repeats a
 * value, since a secret may have been put in the wrong place. Immutable.
 */
public final class BackendSettings {
    private final Map<String, String> values;

    private BackendSettings(Map<String, String> values) {
        this.values = Map.copyOf(values);
    }

    /** Takes the settings that a factory was given, and refuses any whose name is not among {@code names}. */
    public static BackendSettings of(String backend, Map<String, String> values, List<String> names) {
        for (String name : values.keySet()) {
            if (!names.contains(name)) {
                // A mistyped "name:value" arrives whole, as a name.
                String shown = name.replaceFirst("(?s)[^\\w.-].*", "...");
                throw new IllegalArgumentException("The " + backend + " backend has no setting '" + shown + "'. It has "
                        + (names.isEmpty() ? "none" : names) + ".");
            }
        }
        return new BackendSettings(values);
    }

    /**
     * Refuses a setting unless it is valid.
     *
     * @param expected what it must be, as in "an HTTPS address"
     */
    public static void require(boolean valid, String name, String expected) {
        if (!valid) {
            throw new IllegalArgumentException("The setting '" + name + "' must be " + expected + ".");
        }
    }

    /** Returns a setting as it was given. */
    public Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /** Returns a setting that must match a regular expression, which {@code expected} puts in words. */
    public Optional<String> matching(String name, String pattern, String expected) {
        text(name).ifPresent(value -> require(value.matches(pattern), name, expected));
        return text(name);
    }

    /** Returns a setting that is {@code true} or {@code false}, and false unless it is given. */
    public boolean flag(String name) {
        return matching(name, "true|false", "true or false").equals(Optional.of("true"));
    }

    /** Returns a setting that is a whole number above zero, such as a user's id. */
    public Optional<Integer> positive(String name) {
        Optional<Long> number =
                matching(name, "[1-9][0-9]{0,9}", "a number above 0").map(Long::valueOf);
        require(number.orElse(1L) <= Integer.MAX_VALUE, name, "a number above 0 and at most " + Integer.MAX_VALUE);
        return number.map(Long::intValue);
    }

    /** Returns a setting that is a number of seconds. */
    public Duration seconds(String name, int otherwise) {
        return Duration.ofSeconds(matching(name, "[1-9][0-9]{0,3}", "1 to 9999 seconds")
                .map(Integer::valueOf)
                .orElse(otherwise));
    }

    /** Returns a setting that is an absolute path. */
    public Optional<Path> path(String name) {
        Optional<Path> path = matching(name, "[^\\x00]*", "an absolute path").map(Path::of);
        require(path.map(Path::isAbsolute).orElse(true), name, "an absolute path");
        return path.map(Path::normalize);
    }
}
