package dev.rivumi.gateway.secrets;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells by its looks alone what may be a key or a part of one. It knows no key, so what it hides in an echo of the agent's
 * own text cannot tell a right guess from a wrong one.
 */
public final class KeyShapes {
    /** What stands for a secret of any length. */
    public static final String HIDDEN = "***";

    private static final Pattern WORD = Pattern.compile("[\\w*•…./+~%#-]++");
    private static final Pattern PREFIX =
            Pattern.compile("(?<![A-Za-z0-9])(?:sk[-_]|gsk_|csk-|nvapi-|hf_|ghp_|github_pat_|AIza|ABSK|eyJ)");
    private static final String ELISION = "(?:[*•…]|\\.{3}|[xX#]{4})";
    private static final Pattern ELIDED = Pattern.compile(ELISION);
    /** As in "**** wxyz" and "abcd ... wxyz". */
    private static final Pattern SPACED_ELISION = Pattern.compile(
            "(?:[\\w-]{1,40} )?(?<!\\S)(?:[*•…]|\\.{3})[*•…. ]{0,200}+[\\w-]{0,40}|(?<=[*•]{2}) \\w{1,40}");

    /** After these a provider may quote a key in any way, as in "key ending in wxyz". */
    private static final Pattern NAMES_A_KEY = Pattern.compile(
            "(?:api[ _-]?|\\b)keys?(?:\\b|_(?:hint|prefix|suffix|last))|\\b(?:bearer|authorization|credentials?|secret|password"
                    + "|(?:api|access|auth|invalid|expired|your)[ _-]token|token(?= ?[:='\"(]| end| start| begin)"
                    + "|end(?:s|ing) (?:in|with)|(?:start|begin)(?:s|n?ing) with|last (?:4|four))\\b",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern FIELD_OF_A_KEY =
            Pattern.compile("key|token(?!s)|secret|credential|authoriz|password|last_?(?:4|four)|suffix|prefix");

    private static final Pattern RUN = Pattern.compile("[A-Za-z0-9]++");
    private static final Pattern LOWER_CASE_WORD = Pattern.compile("[a-z]{1,10}");
    private static final int LONGEST_WORD = 64;
    /** Words, in any of the ways that identifiers join them, and numbers with their units. */
    private static final Pattern ORDINARY_RUN = Pattern.compile("[A-Za-z0-9]{1,3}"
            + "|(?:[a-z]{2,20}+)?+(?:[A-Z]{1,6}+[a-z]{2,20}+)*+(?:[A-Z]{1,20}+|\\d{1,4}+)?+"
            + "|(?:\\d{1,15}+(?:ms|[hmsxkKM]|[bB]$)?+)++");

    private static final Pattern LONG_RUN = Pattern.compile("[A-Za-z0-9]{20,}+");
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private KeyShapes() {}

    /** Returns a provider's message without each word that looks like a key, and without all that follows talk of one. */
    public static String hideIn(String message) {
        Matcher talk = NAMES_A_KEY.matcher(message);
        if (talk.find() && RUN.matcher(message.substring(talk.end())).find()) {
            return hideWords(message.substring(0, talk.end())) + " " + HIDDEN;
        }
        return hideWords(message);
    }

    /** Returns whether a field of this name, in an error, may hold a key or one of its ends. */
    public static boolean isFieldOfAKey(String name) {
        return FIELD_OF_A_KEY.matcher(name.toLowerCase(Locale.ROOT)).find();
    }

    /** Returns whether the text starts a key or shortens one. Unlike {@link #hideIn} it lets random ids pass. */
    public static boolean quotesAKey(String text) {
        return PREFIX.matcher(text).find() || ELIDED.matcher(text).find();
    }

    /** Returns whether the text is in the form of a provider's key, which no model's name is. */
    public static boolean isKey(String text) {
        // Names with a random part, such as those of fine-tuned models, ARNs and paths, say what it belongs to.
        boolean qualified = text.contains("/") || text.contains(":") || text.contains(".ft-");
        boolean random = LONG_RUN.matcher(text).results().anyMatch(run -> !isOrdinary(run.group()));
        return PREFIX.matcher(text).lookingAt()
                ? random || (!qualified && text.startsWith("sk"))
                : random && !qualified;
    }

    /** Returns whether the text is a UUID, as some providers' keys are, and a few models' names. */
    public static boolean isUuid(String text) {
        return UUID.matcher(text).matches();
    }

    /** Returns whether a key is a word like "ollama", given to a server that needs none. Honest text holds those too. */
    public static boolean isDummy(String key) {
        return key.length() < 6 || (key.length() < 12 && key.chars().noneMatch(Character::isDigit));
    }

    /** Returns a key without its words, such as "live" or "proj", which are no secret and occur in honest text. */
    static String randomPartsOf(String key) {
        return RUN.matcher(key)
                .replaceAll(run -> LOWER_CASE_WORD.matcher(run.group()).matches() ? "" : run.group());
    }

    private static String hideWords(String text) {
        return WORD.matcher(SPACED_ELISION.matcher(text).replaceAll(HIDDEN))
                .replaceAll(word -> mayBeOfAKey(word.group()) ? HIDDEN : word.group());
    }

    private static boolean mayBeOfAKey(String word) {
        return quotesAKey(word) || RUN.matcher(word).results().anyMatch(run -> !isOrdinary(run.group()));
    }

    private static boolean isOrdinary(String run) {
        return run.length() <= LONGEST_WORD && ORDINARY_RUN.matcher(run).matches();
    }
}
