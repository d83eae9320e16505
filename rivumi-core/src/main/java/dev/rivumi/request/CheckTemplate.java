package dev.rivumi.request;

import dev.rivumi.core.internal.Texts;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A check in which a request may choose one value, such as the test in {@code mvn -B test -Dtest=NAME}. Immutable.
 *
 * <p>The value stays inside its argument, and no shell reads it. Whatever the pattern admits, a value is 1 to 1,000
 * characters without controls, does not start with {@code -}, {@code +}, {@code @} or a space, and as an argument of its
 * own does not look like an assignment, which {@code make} and {@code env} would take for a setting.
 */
public final class CheckTemplate {
    private static final int MAX_VALUE_CHARACTERS = 1_000;
    private static final String OPTION_STARTS = "-+@ ";
    private static final Pattern ASSIGNMENT = Pattern.compile("[\\w.]++\\s*+[:+?!]*+=");
    private static final Pattern SHELL = Pattern.compile("(.*/)?(ba|da|k|z|a)?sh");

    private final List<String> argv;
    private final String parameter;
    private final ValuePattern pattern;
    private final int position;

    private CheckTemplate(List<String> argv, String parameter, ValuePattern pattern, int position) {
        this.argv = argv;
        this.parameter = parameter;
        this.pattern = pattern;
        this.position = position;
    }

    /**
     * Returns a template.
     *
     * @param argv the command, with the parameter's name standing once where the value goes
     * @param pattern what a value must match whole: a regular expression of characters, classes, groups, {@code |} and
     *     repetitions. It is matched in linear time, so it has no back-references or look-around.
     * @throws IllegalArgumentException if the pattern is malformed, or the name does not stand exactly once, or stands
     *     where a value could become a program, an option or a script
     */
    public static CheckTemplate of(List<String> argv, String parameter, String pattern) {
        List<String> words = List.copyOf(argv);
        int[] positions = IntStream.range(0, words.size())
                .filter(i -> words.get(i).contains(parameter))
                .toArray();
        if (parameter.isEmpty()
                || positions.length != 1
                || words.get(positions[0]).indexOf(parameter)
                        != words.get(positions[0]).lastIndexOf(parameter)) {
            throw new IllegalArgumentException(
                    "The parameter " + Texts.quote(parameter) + " must stand exactly once in the check " + words + ".");
        }
        int position = positions[0];
        String argument = words.get(position);
        String before = argument.substring(0, argument.indexOf(parameter));
        boolean isScript = argument.chars().anyMatch(Character::isWhitespace)
                || (position > 1
                        && SHELL.matcher(words.get(position - 2)).matches()
                        && words.get(position - 1).startsWith("-"));
        if (position == 0 || isScript || (before.startsWith("-") && !before.contains("="))) {
            throw new IllegalArgumentException("In the check " + words + ", a value for " + Texts.quote(parameter)
                    + " could choose a program, a script or an option. Give it an argument of its own, or put it after"
                    + " an option's '='. A shell script can take it as \"$1\".");
        }
        return new CheckTemplate(words, parameter, ValuePattern.compile(pattern), position);
    }

    boolean allows(List<String> check) {
        if (check.size() != argv.size()
                || IntStream.range(0, argv.size())
                        .anyMatch(i -> i != position && !check.get(i).equals(argv.get(i)))) {
            return false;
        }
        String own = argv.get(position);
        String before = own.substring(0, own.indexOf(parameter));
        String after = own.substring(before.length() + parameter.length());
        String given = check.get(position);
        if (given.length() <= before.length() + after.length() || !given.startsWith(before) || !given.endsWith(after)) {
            return false;
        }
        String value = given.substring(before.length(), given.length() - after.length());
        return Texts.isPlain(value, MAX_VALUE_CHARACTERS)
                && OPTION_STARTS.indexOf(value.charAt(0)) < 0
                && (before.contains("=") || !ASSIGNMENT.matcher(given).lookingAt())
                && pattern.matches(value);
    }

    /** Gives the command and the pattern, as a refusal shows them. */
    @Override
    public String toString() {
        return RequestValidation.show(argv) + " where " + parameter + " matches " + pattern;
    }
}
