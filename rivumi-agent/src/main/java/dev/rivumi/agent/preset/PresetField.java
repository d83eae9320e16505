package dev.rivumi.agent.preset;

import dev.rivumi.agent.json.JsonValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A value of a preset that knows where it is, and refuses to be read as what it is not. Missing ones read as empty. */
record PresetField(String pointer, JsonValue json) {
    IllegalArgumentException invalid(String problem) {
        return new IllegalArgumentException(
                "The preset is invalid" + (pointer.isEmpty() ? "" : " at " + pointer) + ": " + problem);
    }

    PresetField get(String name) {
        return new PresetField(pointer + "/" + name, json.get(name));
    }

    PresetField allowing(String... names) {
        for (String name : members(Function.identity()).keySet()) {
            if (!List.of(names).contains(name)) {
                throw get(name).invalid("no such field. Use one of " + String.join(", ", names) + ".");
            }
        }
        return this;
    }

    String text() {
        if (!json.isString()) {
            throw invalid("a string is required.");
        }
        return json.text();
    }

    boolean flag() {
        if (!json.isNull() && !json.type().isBoolean()) {
            throw invalid("true or false is required.");
        }
        return json.text().equals("true");
    }

    <T> List<T> items(Function<PresetField, T> reader) {
        if (!json.isNull() && !json.isArray()) {
            throw invalid("a list is required.");
        }
        List<T> items = new ArrayList<>();
        for (JsonValue item : json.items()) {
            items.add(reader.apply(new PresetField(pointer + "/" + items.size(), item)));
        }
        return List.copyOf(items);
    }

    <T> Map<String, T> members(Function<PresetField, T> reader) {
        if (!json.isNull() && !json.isObject()) {
            throw invalid("an object is required.");
        }
        Map<String, T> members = new LinkedHashMap<>();
        json.members().keySet().forEach(name -> members.put(name, reader.apply(get(name))));
        return members;
    }
}
