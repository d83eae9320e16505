package dev.rivumi.agent.model;

import dev.rivumi.agent.json.Json;
import java.util.List;

/**
 * What the model said.
 *
 * @param truncated whether the output cap cut it off
 * @param message the reply as later calls repeat it, with the reasoning and signatures that providers want back
 */
public record Reply(String text, List<ToolCall> calls, boolean truncated, Json message) {
    /** A call of a tool. If {@code problem} is not empty, it says why the arguments could not be read. */
    public record ToolCall(String id, String name, Json arguments, String problem) {}
}
