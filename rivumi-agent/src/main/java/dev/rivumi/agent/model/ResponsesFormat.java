package dev.rivumi.agent.model;

import static dev.rivumi.agent.model.WireFormat.message;
import static dev.rivumi.agent.model.WireFormat.typed;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.ModelReply.ToolCall;
import dev.rivumi.agent.model.Prompt.ToolResult;
import dev.rivumi.agent.model.Prompt.ToolSpec;
import dev.rivumi.agent.model.Prompt.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** OpenAI Responses, with nothing stored at the provider: each call hands the earlier reasoning back. */
record ResponsesFormat(ToolCallReader toolCalls) implements WireFormat {
    private static final String REASONING = "reasoning";

    @Override
    public String path() {
        return "/responses";
    }

    @Override
    public JsonValue request(Prompt prompt, boolean streamed) {
        List<JsonValue> input = new ArrayList<>(List.of(fromUser(prompt.instruction())));
        for (Turn turn : prompt.turns()) {
            input.addAll(turn.reply().messages());
            turn.results().stream().map(ResponsesFormat::result).forEach(input::add);
            if (!turn.note().isEmpty()) {
                input.add(fromUser(turn.note()));
            }
        }
        JsonValue request = JsonValue.object()
                .with("instructions", prompt.system())
                .with("input", input)
                .with(
                        "tools",
                        prompt.tools().stream().map(ResponsesFormat::tool).toList())
                .with("store", false)
                .with("include", List.of("reasoning.encrypted_content"));
        return prompt.toolsAllowed() ? request : request.with("tool_choice", "none");
    }

    @Override
    public Assembly newAssembly() {
        return new LastEvent();
    }

    @Override
    public ModelReply reply(JsonValue said) throws ModelException {
        boolean truncated = ProviderErrors.isCutOff(said.get("status").text());
        truncated |= ProviderErrors.isCutOff(
                said.get("incomplete_details").get("reason").text());
        if (!said.get("output").isArray()) {
            throw ProviderErrors.broken("The model's reply holds no output.");
        }
        List<String> texts = new ArrayList<>();
        List<ToolCall> calls = new ArrayList<>();
        List<JsonValue> items = new ArrayList<>();
        for (JsonValue item : said.get("output").items()) {
            switch (item.get("type").text()) {
                case "message" -> {
                    texts.add(text(item));
                    items.add(item);
                }
                case "function_call" -> {
                    ToolCall call = toolCalls.read(item.get("call_id"), item.get("name"), item.get("arguments"));
                    calls.add(call);
                    items.add(item.with("call_id", call.id())
                            .with("name", call.name())
                            .with("arguments", call.arguments().toString()));
                }
                case REASONING -> items.add(item);
                default -> {}
            }
        }
        List<JsonValue> repeated = repeatable(items);
        return new ModelReply(String.join("\n", texts), calls, truncated, repeated, repeated);
    }

    /**
     * Reasoning can go back only with its content and the item that it led to, and an item's id only with its
     * reasoning. Otherwise the provider looks for what it never stored.
     */
    private static List<JsonValue> repeatable(List<JsonValue> items) {
        int end = items.size();
        while (end > 0 && isReasoning(items.get(end - 1))) {
            end--;
        }
        if (end == 0) {
            return List.of(message("assistant", NOTHING).with("type", "message"));
        }
        List<JsonValue> led = items.subList(0, end);
        return led.stream().noneMatch(ResponsesFormat::isReference)
                ? List.copyOf(led)
                : led.stream()
                        .filter(item -> !isReasoning(item))
                        .map(ResponsesFormat::withoutId)
                        .toList();
    }

    private static boolean isReasoning(JsonValue item) {
        return item.get("type").text().equals(REASONING);
    }

    private static boolean isReference(JsonValue item) {
        return isReasoning(item)
                && item.get("encrypted_content").text().isEmpty()
                && item.get("content").items().isEmpty();
    }

    private static JsonValue withoutId(JsonValue item) {
        JsonValue bare = item.without("id").without("status");
        return item.get("content").isArray()
                ? bare.with("content", ChatCompletionsFormat.text(item.get("content")))
                : bare;
    }

    private static String text(JsonValue message) throws ModelException {
        JsonValue content = message.get("content");
        if (content.items().stream().anyMatch(part -> part.get("type").text().equals("refusal"))) {
            throw ProviderErrors.refusal();
        }
        return ChatCompletionsFormat.text(content);
    }

    private static JsonValue fromUser(String text) {
        return message("user", text).with("type", "message");
    }

    private static JsonValue result(ToolResult result) {
        return typed("function_call_output").with("call_id", result.callId()).with("output", result.text());
    }

    /** A strict schema would make every optional argument required. */
    private static JsonValue tool(ToolSpec tool) {
        return tool.toJson("parameters").with("type", "function").with("strict", false);
    }

    /** A stream's last event holds the whole response, though some servers leave out the items already sent. */
    private static final class LastEvent implements Assembly {
        private final List<JsonValue> items = new ArrayList<>();
        private JsonValue response = JsonValue.NULL;

        @Override
        public void add(JsonValue event) {
            switch (event.get("type").text()) {
                case "response.output_item.done" -> items.add(event.get("item"));
                case "response.completed", "response.incomplete" -> response = event.get("response");
                case "response.failed" -> response = event.get("response").with("status", "failed");
                default -> {}
            }
        }

        @Override
        public Optional<JsonValue> whole() {
            return Optional.of(response)
                    .filter(JsonValue::isObject)
                    .map(last -> last.get("output").items().isEmpty() ? last.with("output", items) : last);
        }
    }
}
