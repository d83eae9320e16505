package dev.rivumi.agent.model;

import dev.rivumi.agent.json.Json;
import dev.rivumi.agent.model.Prompt.ToolResult;
import dev.rivumi.agent.model.Prompt.ToolSpec;
import dev.rivumi.agent.model.Prompt.Turn;
import dev.rivumi.agent.model.Reply.ToolCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One conversation over OpenAI Chat Completions. */
public final class ChatCompletions implements Model {
    /** Where compatible providers put reasoning that they want back with the results of its tool calls. */
    private static final List<String> REASONING_FIELDS = List.of("reasoning_content", "reasoning_details");

    private final Endpoint endpoint;
    private final String model;
    private final ToolCalls toolCalls = new ToolCalls();

    public ChatCompletions(Endpoint endpoint, String model) {
        this.endpoint = endpoint;
        this.model = model;
    }

    @Override
    public Reply complete(Prompt prompt) throws ModelException {
        Json choices =
                endpoint.post("/chat/completions", Map.of(), request(prompt)).get("choices");
        if (choices.items().isEmpty()) {
            throw new ModelException(ModelException.Kind.TRANSIENT, "The model's reply holds no choice.");
        }
        return reply(choices.items().get(0));
    }

    private Json request(Prompt prompt) {
        List<Json> messages = new ArrayList<>();
        messages.add(message("system", prompt.system()));
        messages.add(message("user", prompt.instruction()));
        for (Turn turn : prompt.turns()) {
            messages.add(turn.reply().message());
            for (ToolResult result : turn.results()) {
                messages.add(message("tool", result.text()).with("tool_call_id", result.callId()));
            }
            if (!turn.note().isEmpty()) {
                messages.add(message("user", turn.note()));
            }
        }
        Json request = Json.object()
                .with("model", model)
                .with("messages", messages)
                .with(
                        "tools",
                        prompt.tools().stream().map(ChatCompletions::tool).toList());
        return prompt.toolsAllowed() ? request : request.with("tool_choice", "none");
    }

    private Reply reply(Json choice) {
        Json said = choice.get("message");
        List<ToolCall> calls = new ArrayList<>();
        List<Json> repeated = new ArrayList<>();
        for (Json raw : said.get("tool_calls").items()) {
            Json function = raw.get("function");
            ToolCall call = toolCalls.read(raw.get("id"), function.get("name"), function.get("arguments"));
            calls.add(call);
            repeated.add(repeat(call, raw.get("extra_content")));
        }
        String text = text(said);
        Json message = message("assistant", text.isBlank() && calls.isEmpty() ? "(nothing)" : text);
        if (!calls.isEmpty()) {
            message = message.with("content", text.isBlank() ? Json.NULL : text).with("tool_calls", repeated);
            for (String field : REASONING_FIELDS) {
                message = said.get(field).isNull() ? message : message.with(field, said.get(field));
            }
        }
        return new Reply(text, calls, choice.get("finish_reason").text().equals("length"), message);
    }

    private static String text(Json message) {
        Json content = message.get("content");
        if (content.isArray()) {
            return content.items().stream().map(part -> part.get("text").text()).collect(Collectors.joining());
        }
        return content.isNull() ? message.get("refusal").text() : content.text();
    }

    private static Json repeat(ToolCall call, Json signature) {
        Json function = Json.object()
                .with("name", call.name())
                .with("arguments", call.arguments().toString());
        Json repeated =
                Json.object().with("id", call.id()).with("type", "function").with("function", function);
        return signature.isNull() ? repeated : repeated.with("extra_content", signature);
    }

    private static Json message(String role, String content) {
        return Json.object().with("role", role).with("content", content);
    }

    private static Json tool(ToolSpec tool) {
        Json function = Json.object()
                .with("name", tool.name())
                .with("description", tool.description())
                .with("parameters", tool.parameters());
        return Json.object().with("type", "function").with("function", function);
    }
}
