package dev.rivumi.agent.model;

import dev.rivumi.agent.json.Json;
import java.util.List;

/**
 * What the model said.
 *
 * @param truncated whether the output cap cut it off
 * @param messages the reply as later calls repeat it, with the reasoning and signatures that providers want back
 * @param unboundMessages the same, without reasoning whose signature covers all that came before it
 */
public record Reply(
        String text, List<ToolCall> calls, boolean truncated, List<Json> messages, List<Json> unboundMessages) {
    /** A call of a tool. If {@code problem} is not empty, it says why the arguments could not be read. */
    public record ToolCall(String id, String name, Json arguments, String problem) {}

    /** Returns this reply as it may be repeated after an earlier message has changed. */
    public Reply unbound() {
        return new Reply(text, calls, truncated, unboundMessages, unboundMessages);
    }
}
