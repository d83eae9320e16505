package dev.rivumi.agent.model;

import dev.rivumi.agent.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** A JSON object that a stream delivers piece by piece. Some of its texts grow; any other member is replaced. */
final class StreamedObject {
    private final Set<String> growing;
    private final Map<String, StringBuilder> texts = new LinkedHashMap<>();
    private final Map<String, Json> others = new LinkedHashMap<>();

    StreamedObject(String... growing) {
        this.growing = Set.of(growing);
    }

    /** A member that is null, or repeated as an empty text, changes nothing. */
    StreamedObject add(Json piece) {
        piece.members().forEach((name, value) -> {
            if (value.isString() && growing.contains(name)) {
                texts.computeIfAbsent(name, unused -> new StringBuilder()).append(value.text());
            } else if (!value.isNull() && !(value.isString() && value.text().isEmpty())) {
                others.put(name, value);
            }
        });
        return this;
    }

    /** Returns a member that does not grow. */
    Json get(String name) {
        return others.getOrDefault(name, Json.NULL);
    }

    Json whole() {
        Map<String, Json> members = new LinkedHashMap<>();
        texts.forEach((name, text) -> members.put(name, Json.of(text.toString())));
        members.putAll(others);
        return Json.object(members);
    }
}
