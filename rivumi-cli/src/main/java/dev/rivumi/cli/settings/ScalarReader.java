package dev.rivumi.cli.settings;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads text as the type that its key has. No refusal quotes the text. */
final class ScalarReader {
    // A leading zero makes a number octal for some readers of YAML.
    private static final String WHOLE = "-?(0|[1-9]\\d{0,17}|[1-9]\\d{0,2}(_\\d{3}){1,5})";
    private static final Pattern PLACEHOLDER = Pattern.compile("(\\\\?)(\\$\\{(?:(\\w+)(?::([^{}]*))?})?)");

    private ScalarReader() {}

    static Object read(String text, Class<?> type) {
        if (type == Integer.class || type == Long.class) {
            long number = Long.parseLong(digits(text, WHOLE, "a whole number without a leading zero, like 10000"));
            if (type == Integer.class && number != (int) number) {
                throw new IllegalArgumentException("That is too large. Give less.");
            }
            return type == Long.class ? (Object) number : (Object) (int) number;
        }
        if (type == BigDecimal.class || type == Double.class) {
            BigDecimal number = new BigDecimal(digits(text, WHOLE + "(\\.\\d{1,18})?", "a number like 2 or 0.25"));
            return type == Double.class ? (Object) number.doubleValue() : number;
        }
        if (type == Boolean.class) {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "true", "yes", "on" -> true;
                case "false", "no", "off" -> false;
                default -> throw new IllegalArgumentException("Give true or false.");
            };
        }
        return type.isEnum() ? choice(text, type.getEnumConstants()) : type.cast(text);
    }

    /** Fills in {@code ${NAME}} and {@code ${NAME:default}}, as Spring does, but refuses what it cannot fill. */
    static String withVariables(String text, Map<String, String> variables) {
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1).isEmpty() ? valueOf(found, variables) : found.group(2)));
    }

    static boolean isOnePlaceholder(String text) {
        Matcher whole = PLACEHOLDER.matcher(text);
        return whole.matches() && whole.group(1).isEmpty();
    }

    private static String valueOf(MatchResult placeholder, Map<String, String> variables) {
        String name = placeholder.group(3);
        String fallback = placeholder.group(4);
        // A shell's ${NAME:-default} would keep its dash.
        if (name == null || (fallback != null && fallback.startsWith("-"))) {
            throw new IllegalArgumentException(
                    "Write a placeholder as ${NAME} or ${NAME:default}, or \\${ to keep the text.");
        }
        String value = variables.getOrDefault(name, fallback);
        if (value == null) {
            throw new IllegalArgumentException(
                    (name.matches("[A-Z0-9_]{1,64}") ? "The variable " + name : "Its variable")
                            + " is not set. Set it, or write \\${ to keep the text.");
        }
        return value;
    }

    private static String digits(String text, String form, String description) {
        if (!text.matches(form)) {
            throw new IllegalArgumentException("Give " + description + ".");
        }
        return text.replace("_", "");
    }

    private static Object choice(String text, Object[] constants) {
        List<String> names = Arrays.stream(constants)
                .map(constant -> spelling(constant.toString()))
                .toList();
        int index = names.indexOf(spelling(text));
        if (index < 0) {
            throw new IllegalArgumentException("Give one of " + String.join(", ", names) + ".");
        }
        return constants[index];
    }

    private static String spelling(String name) {
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
