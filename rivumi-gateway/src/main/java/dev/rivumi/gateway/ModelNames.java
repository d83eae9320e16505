package dev.rivumi.gateway;

import dev.rivumi.gateway.secrets.KeyShapes;
import java.util.Objects;
import java.util.regex.Pattern;

/** Checks a model's name, which goes to events, results and the sandbox. An error never quotes it, as it may be the key. */
final class ModelNames {
    private static final int MAX_LENGTH = 200;
    private static final Pattern WELL_KNOWN =
            Pattern.compile("(gpt|claude|gemini|grok)-[a-z.-]*\\d[\\w.-]*|o\\d(-[a-z]+)*");

    private ModelNames() {}

    /** Returns the name without the white space around it. */
    static String checked(Model.Api api, String name) {
        String stripped = Objects.requireNonNullElse(name, "").strip();
        if (KeyShapes.isKey(stripped)) {
            throw swapped(api);
        }
        if (stripped.isEmpty()
                || stripped.length() > MAX_LENGTH
                || stripped.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("The model's name is missing or malformed. Give the provider's name for "
                    + "it, which is usually kept in " + api + "_MODEL.");
        }
        return stripped;
    }

    /** Catches the keys that have no telling form, by what was given in their place. */
    static void requireInOrder(Model.Api api, String key, String name) {
        boolean keyIsAName =
                WELL_KNOWN.matcher(key).matches() && !WELL_KNOWN.matcher(name).find() && !KeyShapes.isKey(key);
        if (keyIsAName || (KeyShapes.isUuid(name) && isVersionedName(key))) {
            throw swapped(api);
        }
    }

    private static boolean isVersionedName(String key) {
        return !KeyShapes.isKey(key)
                && !KeyShapes.isUuid(key)
                && key.matches(".*[A-Za-z].*[-/:].*\\d.*|.*\\d.*[-/:].*");
    }

    private static IllegalArgumentException swapped(Model.Api api) {
        return new IllegalArgumentException(
                "The model's name and its API key seem to be swapped. The key comes first, as"
                        + " in Model." + (api == Model.Api.OPENAI ? "openAi" : "anthropic")
                        + "(key, name); as variables they are "
                        + api + "_API_KEY and " + api + "_MODEL.");
    }
}
