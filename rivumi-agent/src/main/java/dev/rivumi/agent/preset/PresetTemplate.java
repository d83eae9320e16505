package dev.rivumi.agent.preset;

import dev.rivumi.agent.json.JsonValue;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text with <code>{{name}}</code> in it. Values are put in once, and never read for names themselves. */
record PresetTemplate(String text) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");

    static PresetTemplate of(PresetField field, String text, Set<String> names) {
        PLACEHOLDER.matcher(text).results().forEach(found -> {
            if (!names.contains(found.group(1))) {
                throw field.invalid(found.group() + " is unknown. Use one of " + new TreeSet<>(names) + ".");
            }
        });
        return new PresetTemplate(text);
    }

    String fill(Map<String, String> values) {
        return fill(values, UnaryOperator.identity());
    }

    /** Fills a file, escaping for a place between double quotes, as JSON, TOML and YAML all read it. */
    String fillQuoted(Map<String, String> values) {
        return fill(values, value -> {
            String quoted = JsonValue.of(value).toString();
            return quoted.substring(1, quoted.length() - 1);
        });
    }

    private String fill(Map<String, String> values, UnaryOperator<String> escape) {
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(escape.apply(values.getOrDefault(found.group(1), ""))));
    }
}
