package dev.rivumi.agent.model;

import static dev.rivumi.agent.model.WireFormat.message;
import static dev.rivumi.agent.model.WireFormat.typed;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.ModelReply.ToolCall;
import dev.rivumi.agent.model.Prompt.ToolResult;
import dev.rivumi.agent.model.Prompt.Turn;
import java.util.ArrayList;
import java.util.List;

/** Anthropic Messages. */
record MessagesFormat(ToolCallReader toolCalls) implements WireFormat {
    /** The API requires a cap. The gateway lowers it to the run's. */
    private static final int MAX_OUTPUT_TOKENS = 16_000;

    @Override
    public String path() {
        return "/messages";
    }

    @Override
    public Assembly newAssembly() {
        return new MessagesAssembly();
    }

    @Override
    public JsonValue request(Prompt prompt, boolean streamed) {
        List<JsonValue> messages = new ArrayList<>();
        List<JsonValue> blocks = new ArrayList<>(List.of(text(prompt.instruction())));
        for (Turn turn : prompt.turns()) {
            messages.add(message("user", blocks));
            messages.addAll(turn.reply().messages());
            blocks = new ArrayList<>();
            for (ToolResult result : turn.results()) {
                blocks.add(result(result));
            }
            if (!turn.note().isEmpty()) {
                blocks.add(text(turn.note()));
            }
        }
        // Each call repeats the one before, and this API caches a prefix only when asked to.
        int last = blocks.size() - 1;
        blocks.set(last, blocks.get(last).with("cache_control", typed("ephemeral")));
        messages.add(message("user", blocks));
        JsonValue request = JsonValue.object()
                .with("max_tokens", MAX_OUTPUT_TOKENS)
                .with("system", prompt.system())
                .with("messages", messages)
                .with(
                        "tools",
                        prompt.tools().stream()
                                .map(tool -> tool.toJson("input_schema"))
                                .toList());
        return prompt.toolsAllowed() ? request : request.with("tool_choice", typed("none"));
    }

    @Override
    public ModelReply reply(JsonValue said) throws ModelException {
        boolean truncated = ProviderErrors.isCutOff(said.get("stop_reason").text());
        if (!said.get("content").isArray()) {
            throw ProviderErrors.broken("The model's reply holds no content.");
        }
        List<String> texts = new ArrayList<>();
        List<ToolCall> calls = new ArrayList<>();
        List<JsonValue> repeated = new ArrayList<>();
        for (JsonValue block : said.get("content").items()) {
            switch (block.get("type").text()) {
                case "text" -> {
                    String text = block.get("text").text();
                    if (!text.isBlank()) {
                        texts.add(text);
                        repeated.add(text(text));
                    }
                }
                case "tool_use" -> {
                    ToolCall call = toolCalls.read(block.get("id"), block.get("name"), block.get("input"));
                    calls.add(call);
                    repeated.add(typed("tool_use")
                            .with("id", call.id())
                            .with("name", call.name())
                            .with("input", call.arguments()));
                }
                case "thinking", "redacted_thinking" -> repeated.add(block);
                default -> {}
            }
        }
        if (texts.isEmpty() && calls.isEmpty()) {
            // The API refuses an empty message, and one that ends in thinking.
            repeated.add(text(NOTHING));
        }
        List<JsonValue> unbound = repeated.stream()
                .filter(block -> !block.get("type").text().endsWith("thinking"))
                .toList();
        return new ModelReply(
                String.join("\n", texts),
                calls,
                truncated,
                List.of(message("assistant", repeated)),
                List.of(message("assistant", unbound)));
    }

    private static JsonValue result(ToolResult result) {
        return typed("tool_result")
                .with("tool_use_id", result.callId())
                .with("content", result.text())
                .with("is_error", result.failed());
    }

    private static JsonValue text(String text) {
        return typed("text").with("text", text);
    }
}
