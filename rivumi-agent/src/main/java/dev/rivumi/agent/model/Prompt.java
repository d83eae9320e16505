package dev.rivumi.agent.model;

import dev.rivumi.agent.json.JsonValue;
import java.util.List;

/**
 * All that one model call says, in no particular API's terms.
 *
 * @param reminder the task once more, for the system's message where a server may drop any other
 */
public record Prompt(
        String system,
        String reminder,
        String instruction,
        List<Turn> turns,
        List<ToolSpec> tools,
        boolean toolsAllowed) {
    /** A tool as the model sees it; {@code parameters} is a JSON Schema. */
    public record ToolSpec(String name, String description, JsonValue parameters) {
        JsonValue toJson(String schemaField) {
            return JsonValue.object()
                    .with("name", name)
                    .with("description", description)
                    .with(schemaField, parameters);
        }
    }

    /** What came of one tool call. */
    public record ToolResult(String callId, String text, boolean failed) {}

    /** A reply and what the agent said to it: one result for each of its calls, then a note unless that is empty. */
    public record Turn(ModelReply reply, List<ToolResult> results, String note) {}
}
