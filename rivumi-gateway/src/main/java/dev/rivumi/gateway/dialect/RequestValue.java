package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.gateway.SideDoor;
import dev.rivumi.gateway.http.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A value in a request, with the way to it, so that a check can refuse a wrong type and say where it is. */
final class RequestValue {
    private final JsonNode node;
    private final @Nullable RequestValue parent;
    private final Object step;
    private final Set<SideDoor> open;

    private RequestValue(JsonNode node, @Nullable RequestValue parent, Object step, Set<SideDoor> open) {
        this.node = node;
        this.parent = parent;
        this.step = step;
        this.open = open;
    }

    static RequestValue root(JsonNode body, Set<SideDoor> open) {
        return new RequestValue(body, null, "", open);
    }

    static Refusal closed(SideDoor door, String what) {
        return new Refusal(
                400,
                "side_door_closed",
                "The request has " + what + ". The operator can allow it with Model.allowing(SideDoor." + door + ").");
    }

    boolean isOpen(SideDoor door) {
        return open.contains(door);
    }

    /** Refuses the request unless the operator has opened the door that this value goes through. */
    void needs(SideDoor door, String what) throws Refusal {
        if (!isOpen(door)) {
            throw closed(door, what + " at " + Refusal.quote(pointer()));
        }
    }

    void ifPresentNeeds(SideDoor door, String what) throws Refusal {
        if (isPresent()) {
            needs(door, what);
        }
    }

    /** As {@link #ifPresentNeeds}, for a text that is harmless when it has one of the given values. */
    void unlessOneOf(Set<String> harmless, SideDoor door, String what) throws Refusal {
        if (isPresent() && !harmless.contains(text())) {
            needs(door, what);
        }
    }

    RequestValue get(String key) throws Refusal {
        if (isPresent() && !node.isObject()) {
            throw mustBe("an object");
        }
        JsonNode value = node.path(key);
        // Servers written in Go match keys whatever their case, and would read the one that was not checked.
        for (var field : node.properties()) {
            if (field.getKey().equalsIgnoreCase(key) && !field.getKey().equals(key)) {
                needs(SideDoor.DUPLICATE_KEYS, "a second spelling of the key " + Refusal.quote(key));
            }
        }
        return new RequestValue(value, this, key, open);
    }

    /** The elements of a list; none if the value is absent. */
    List<RequestValue> elements() throws Refusal {
        if (isPresent() && !node.isArray()) {
            throw mustBe("a list");
        }
        List<RequestValue> elements = new ArrayList<>(node.size());
        for (int i = 0; i < node.size(); i++) {
            elements.add(new RequestValue(node.path(i), this, i, open));
        }
        return elements;
    }

    /** The objects in a value that may be a list, one object, or plain text. */
    List<RequestValue> objects() throws Refusal {
        if (node.isArray()) {
            return elements().stream().filter(element -> !element.isText()).toList();
        }
        return node.isObject() ? List.of(this) : List.of();
    }

    /** The values whose keys end as given, in any letter case. */
    List<RequestValue> endingIn(String suffix) {
        List<RequestValue> values = new ArrayList<>(0);
        for (var field : node.properties()) {
            if (field.getKey().toLowerCase(Locale.ROOT).endsWith(suffix)) {
                values.add(new RequestValue(field.getValue(), this, field.getKey(), open));
            }
        }
        return values;
    }

    boolean isPresent() {
        return !node.isMissingNode() && !node.isNull();
    }

    boolean isText() {
        return node.isTextual();
    }

    /** Whether there is no value, or only an empty one. */
    boolean isBlank() {
        return node.isContainerNode()
                ? node.isEmpty()
                : !isPresent() || node.asText().isEmpty();
    }

    /** The text, which is empty if the value is absent. */
    String text() throws Refusal {
        if (isPresent() && !node.isTextual()) {
            throw mustBe("a string");
        }
        return isPresent() ? node.asText() : "";
    }

    String type() throws Refusal {
        return get("type").text();
    }

    boolean isTrue() throws Refusal {
        if (isPresent() && !node.isBoolean()) {
            throw mustBe("true or false");
        }
        return node.booleanValue();
    }

    OptionalLong count(int least) throws Refusal {
        if (!isPresent()) {
            return OptionalLong.empty();
        }
        if (!node.isIntegralNumber() || !node.canConvertToLong() || node.longValue() < least) {
            throw mustBe("a whole number, at least " + least);
        }
        return OptionalLong.of(node.longValue());
    }

    Refusal mustBe(String what) {
        return Refusal.invalid("The value at " + Refusal.quote(pointer()) + " must be " + what + ".");
    }

    private String pointer() {
        return parent == null ? "" : parent.pointer() + "/" + step;
    }
}
