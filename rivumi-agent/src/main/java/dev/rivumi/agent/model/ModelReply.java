package dev.rivumi.agent.model;

import dev.rivumi.agent.json.JsonValue;
import java.util.List;

/**
 * What the model said.
 *
 * @param truncated whether the output cap cut it off
 * @param messages the reply as later calls repeat it, with the reasoning and signatures that providers want back
 * @param unboundMessages the same, without reasoning whose signature covers all that came before it
 */
public record ModelReply(
        String text,
        List<ToolCall> calls,
        boolean truncated,
        List<JsonValue> messages,
        List<JsonValue> unboundMessages) {
    /** A call of a tool. If {@code problem} is not empty, it says why the arguments could not be read. */
    public record ToolCall(String id, String name, JsonValue arguments, String problem) {}

    /** Returns this reply as it may be repeated after an earlier message has changed. */
    public ModelReply unbound() {
        return new ModelReply(text, calls, truncated, unboundMessages, unboundMessages);
    }
}
