package dev.rivumi.agent.model;

import dev.rivumi.agent.json.Json;
import dev.rivumi.agent.model.Prompt.ToolResult;
import dev.rivumi.agent.model.Prompt.ToolSpec;
import dev.rivumi.agent.model.Prompt.Turn;
import dev.rivumi.agent.model.Reply.ToolCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One conversation over Anthropic Messages. */
public final class AnthropicMessages implements Model {
    /** The API requires a cap. The gateway lowers it to the run's. */
    private static final int MAX_OUTPUT_TOKENS = 16_000;

    private static final Map<String, String> HEADERS = Map.of("anthropic-version", "2023-06-01");

    private final Endpoint endpoint;
    private final String model;
    private final ToolCalls toolCalls = new ToolCalls();

    public AnthropicMessages(Endpoint endpoint, String model) {
        this.endpoint = endpoint;
        this.model = model;
    }

    @Override
    public Reply complete(Prompt prompt) throws ModelException {
        Json said = endpoint.post("/messages", HEADERS, request(prompt));
        if (!said.get("content").isArray()) {
            throw new ModelException(ModelException.Kind.TRANSIENT, "The model's reply holds no content.");
        }
        return reply(said);
    }

    private Json request(Prompt prompt) {
        List<Json> messages = new ArrayList<>();
        List<Json> blocks = new ArrayList<>(List.of(text(prompt.instruction())));
        for (Turn turn : prompt.turns()) {
            messages.add(message("user", blocks));
            messages.add(turn.reply().message());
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
        Json request = Json.object()
                .with("model", model)
                .with("max_tokens", MAX_OUTPUT_TOKENS)
                .with("system", prompt.system())
                .with("messages", messages)
                .with(
                        "tools",
                        prompt.tools().stream().map(AnthropicMessages::tool).toList());
        return prompt.toolsAllowed() ? request : request.with("tool_choice", typed("none"));
    }

    private Reply reply(Json said) {
        List<String> texts = new ArrayList<>();
        List<ToolCall> calls = new ArrayList<>();
        List<Json> repeated = new ArrayList<>();
        for (Json block : said.get("content").items()) {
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
            repeated.add(text("(nothing)"));
        }
        String stop = said.get("stop_reason").text();
        boolean truncated = stop.equals("max_tokens") || stop.equals("model_context_window_exceeded");
        return new Reply(String.join("\n", texts), calls, truncated, message("assistant", repeated));
    }

    private static Json message(String role, List<Json> blocks) {
        return Json.object().with("role", role).with("content", blocks);
    }

    private static Json result(ToolResult result) {
        return typed("tool_result")
                .with("tool_use_id", result.callId())
                .with("content", result.text())
                .with("is_error", result.failed());
    }

    private static Json text(String text) {
        return typed("text").with("text", text);
    }

    private static Json typed(String type) {
        return Json.object().with("type", type);
    }

    private static Json tool(ToolSpec tool) {
        return Json.object()
                .with("name", tool.name())
                .with("description", tool.description())
                .with("input_schema", tool.parameters());
    }
}
