package dev.rivumi.git.repository;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.Config;

/** The settings in {@code GIT_CONFIG_COUNT} and its pairs, and those that {@code git -c} hands to a hook or alias. */
final class CommandLineSettings {
    private static final String QUOTED = "'((?:[^']++|'\\\\[!']')*+)'";
    private static final Pattern PARAMETER = Pattern.compile(QUOTED + "(?:=" + QUOTED + ")?");

    private CommandLineSettings() {}

    /** Returns them as the text of a settings file. */
    static String of(GitEnvironment environment) throws IOException {
        String count = environment.get("GIT_CONFIG_COUNT");
        if (!count.matches("\\d{0,4}")) {
            throw new IOException("GIT_CONFIG_COUNT is not a number");
        }
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < Integer.parseInt("0" + count); i++) {
            text.append(section(environment.get("GIT_CONFIG_KEY_" + i), environment.get("GIT_CONFIG_VALUE_" + i)));
        }
        for (Matcher pair = PARAMETER.matcher(environment.get("GIT_CONFIG_PARAMETERS")); pair.find(); ) {
            String joined = pair.group(1) + (pair.group(2) == null ? "" : "=" + pair.group(2));
            String[] parts = joined.replaceAll("'\\\\([!'])'", "$1").split("=", 2);
            text.append(section(parts[0], parts.length > 1 ? parts[1] : "true"));
        }
        return text.toString();
    }

    private static String section(String key, String value) throws IOException {
        int first = key.indexOf('.');
        int last = key.lastIndexOf('.');
        if (first <= 0) {
            throw new IOException("a GIT_CONFIG_KEY variable is missing, or names no section");
        }
        Config config = new Config();
        String subsection = first == last ? null : key.substring(first + 1, last);
        config.setString(key.substring(0, first), subsection, key.substring(last + 1), value);
        try {
            return config.toText();
        } catch (IllegalArgumentException e) {
            throw new IOException("a git setting in the environment holds a line break in its name, or a NUL", e);
        }
    }
}
