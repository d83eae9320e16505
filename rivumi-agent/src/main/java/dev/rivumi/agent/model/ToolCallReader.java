package dev.rivumi.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.ModelReply.ToolCall;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Repairs the tool calls of one conversation, since providers refuse a history that repeats a malformed one. */
public final class ToolCallReader {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,64}");

    private final Set<String> ids = new HashSet<>();

    /** Takes the arguments as an object or as a string that holds one: servers differ. */
    public ToolCall read(JsonValue id, JsonValue name, JsonValue arguments) {
        String unique = id.text();
        for (int n = ids.size(); unique.isEmpty() || !ids.add(unique); n++) {
            // Mistral takes only nine letters and digits.
            unique = "call" + Integer.toString(100_000 + n).substring(1);
        }
        String tool = NAME.matcher(name.text()).matches() ? name.text() : "unnamed";
        if (arguments.isNull() || (arguments.isString() && arguments.text().isBlank())) {
            return new ToolCall(unique, tool, JsonValue.object(), "");
        }
        try {
            JsonValue parsed =
                    arguments.isString() ? JsonValue.parse(arguments.text().getBytes(UTF_8)) : arguments;
            return parsed.isObject()
                    ? new ToolCall(unique, tool, parsed, "")
                    : new ToolCall(unique, tool, JsonValue.object(), "The arguments must be a JSON object.");
        } catch (JsonValue.MalformedException e) {
            return new ToolCall(
                    unique, tool, JsonValue.object(), "The arguments are not valid JSON: " + e.getMessage());
        }
    }
}
