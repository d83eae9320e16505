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
import java.util.stream.Collectors;

/** OpenAI Chat Completions, in a form that every compatible server takes. */
record ChatCompletionsFormat(ToolCallReader toolCalls) implements WireFormat {
    /** Where compatible providers put reasoning, all of which they want back on every turn. */
    private static final List<String> REASONING_FIELDS =
            List.of("reasoning_content", "reasoning", "reasoning_details", "extra_content");

    @Override
    public String path() {
        return "/chat/completions";
    }

    @Override
    public JsonValue request(Prompt prompt, boolean streamed) {
        List<JsonValue> messages = new ArrayList<>();
        // With a full window, Ollama silently drops the oldest messages but for the system's.
        messages.add(message("system", prompt.system() + "\n\n" + prompt.reminder()));
        messages.add(message("user", prompt.instruction()));
        prompt.turns().forEach(turn -> add(turn, messages));
        JsonValue request = JsonValue.object()
                .with("messages", messages)
                .with(
                        "tools",
                        prompt.tools().stream().map(ChatCompletionsFormat::tool).toList());
        if (streamed) {
            request = request.with("stream_options", JsonValue.object().with("include_usage", true));
        }
        return prompt.toolsAllowed() ? request : request.with("tool_choice", "none");
    }

    @Override
    public Assembly newAssembly() {
        return new ChatAssembly();
    }

    @Override
    public ModelReply reply(JsonValue body) throws ModelException {
        if (body.get("choices").items().isEmpty()) {
            throw ProviderErrors.broken("The model's reply holds no choice.");
        }
        JsonValue choice = body.get("choices").items().get(0);
        JsonValue said = choice.get("message");
        if (!said.get("refusal").text().isBlank()) {
            throw ProviderErrors.refusal();
        }
        ProviderErrors.requireNoError(choice);
        boolean truncated = ProviderErrors.isCutOff(choice.get("finish_reason").text());
        List<ToolCall> calls = new ArrayList<>();
        List<JsonValue> repeated = new ArrayList<>();
        for (JsonValue raw : said.get("tool_calls").items()) {
            JsonValue function = raw.get("function");
            ToolCall call = toolCalls.read(raw.get("id"), function.get("name"), function.get("arguments"));
            calls.add(call);
            repeated.add(repeat(call, raw.get("extra_content")));
        }
        String text = text(said.get("content"));
        JsonValue message = calls.isEmpty()
                ? message("assistant", text.isBlank() ? NOTHING : text)
                : message("assistant", text.isBlank() ? JsonValue.NULL : text).with("tool_calls", repeated);
        for (String field : REASONING_FIELDS) {
            message = said.get(field).isNull() ? message : message.with(field, said.get(field));
        }
        return new ModelReply(text, calls, truncated, List.of(message), List.of(unbound(message)));
    }

    /** Returns the text of content that is a string or a list of parts. */
    static String text(JsonValue content) {
        return content.isArray()
                ? content.items().stream().map(part -> part.get("text").text()).collect(Collectors.joining())
                : content.text();
    }

    /** Mistral refuses a user's message straight after a tool's, so a note joins the last result. */
    private static void add(Turn turn, List<JsonValue> messages) {
        messages.addAll(turn.reply().messages());
        int left = turn.results().size();
        for (ToolResult result : turn.results()) {
            boolean noted = --left == 0 && !turn.note().isEmpty();
            messages.add(message("tool", noted ? result.text() + "\n\n[" + turn.note() + "]" : result.text())
                    .with("tool_call_id", result.callId()));
        }
        if (turn.results().isEmpty()) {
            messages.add(message("user", turn.note()));
        }
    }

    /** Claude's thinking is bound to the history behind a router too. Other models need theirs whatever has changed. */
    private static JsonValue unbound(JsonValue message) {
        boolean bound = message.get("reasoning_details").items().stream()
                .anyMatch(detail -> detail.get("format").text().startsWith("anthropic"));
        return bound ? message.without("reasoning_details").without("reasoning") : message;
    }

    private static JsonValue repeat(ToolCall call, JsonValue signature) {
        JsonValue function = JsonValue.object()
                .with("name", call.name())
                .with("arguments", call.arguments().toString());
        JsonValue repeated = typed("function").with("id", call.id()).with("function", function);
        return signature.isNull() ? repeated : repeated.with("extra_content", signature);
    }

    private static JsonValue tool(ToolSpec tool) {
        return typed("function").with("function", tool.toJson("parameters"));
    }
}
