package dev.rivumi.agent.preset;

import dev.rivumi.agent.json.JsonValue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Picks text out of a line of JSON output. A path is names joined by dots, and passes through lists.
 *
 * @param when the value that each of these paths must lead to
 * @param text the path of the text
 */
record OutputSelector(Map<String, String> when, String text) {
    static OutputSelector read(PresetField field) {
        field.allowing("when", "text");
        return new OutputSelector(
                field.get("when").members(PresetField::text), field.get("text").text());
    }

    Optional<String> select(JsonValue line) {
        boolean matches = when.entrySet().stream()
                .allMatch(wanted -> textsAt(wanted.getKey(), line).contains(wanted.getValue()));
        String selected = matches ? String.join("\n", textsAt(text, line)).strip() : "";
        return selected.isEmpty() ? Optional.empty() : Optional.of(selected);
    }

    private static List<String> textsAt(String path, JsonValue line) {
        Stream<JsonValue> values = Stream.of(line);
        for (String name : path.split("\\.", -1)) {
            values = values.map(value -> value.get(name))
                    .flatMap(value -> value.isArray() ? value.items().stream() : Stream.of(value));
        }
        return values.map(JsonValue::text).filter(found -> !found.isEmpty()).toList();
    }
}
