package dev.rivumi.cli;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps secrets out of the parser's complaints, which quote the arguments that it cannot place. */
final class SecretArguments {
    /** The ends of a JDBC URL, of a URL with a user, and of a setting that is named like a secret. */
    private static final Pattern SECRET_END = Pattern.compile(
            "(?:jdbc:|://(?=.*@)|(?:key|token|secret|password)=)(.+)", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private SecretArguments() {}

    static String hiddenIn(String complaint, List<String> arguments) {
        String hidden = complaint;
        for (String argument : arguments) {
            Matcher secret = SECRET_END.matcher(argument);
            if (secret.find()) {
                hidden = hidden.replace(secret.group(), argument.substring(secret.start(), secret.start(1)) + "***");
            }
        }
        return hidden;
    }
}
