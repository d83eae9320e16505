package dev.rivumi.agent.model;

import dev.rivumi.agent.json.JsonValue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** A JSON object that a stream delivers piece by piece. Some of its texts grow; any other member is replaced. */
final class StreamedObject {
    private final Set<String> growing;
    private final Map<String, StringBuilder> texts = new LinkedHashMap<>();
    private final Map<String, JsonValue> others = new LinkedHashMap<>();

    StreamedObject(String... growing) {
        this.growing = Set.of(growing);
    }

    /** A member that is null, or repeated as an empty text, changes nothing. */
    void add(JsonValue piece) {
        piece.members().forEach((name, value) -> {
            if (value.isString() && growing.contains(name)) {
                texts.computeIfAbsent(name, unused -> new StringBuilder()).append(value.text());
            } else if (!value.isNull() && !(value.isString() && value.text().isEmpty())) {
                others.put(name, value);
            }
        });
    }

    /** Returns a member that does not grow. */
    JsonValue get(String name) {
        return others.getOrDefault(name, JsonValue.NULL);
    }

    JsonValue whole() {
        Map<String, JsonValue> members = new LinkedHashMap<>();
        texts.forEach((name, text) -> members.put(name, JsonValue.of(text.toString())));
        members.putAll(others);
        return JsonValue.object(members);
    }
}
