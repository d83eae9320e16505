package dev.rivumi.testkit.model;

import static dev.rivumi.testkit.model.WireFormat.object;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** OpenAI Chat Completions. */
final class ChatApi implements WireFormat {
    @Override
    public ObjectNode whole(ResolvedReply answer) {
        ObjectNode message =
                object("role", "assistant", "content", answer.hasText() ? answer.text : null, "refusal", null);
        for (ResolvedReply.Call call : answer.calls) {
            message.withArray("tool_calls").add(toolCall(call, call.arguments()));
        }
        ObjectNode body = envelope(answer, "chat.completion", List.of(choice("message", message, finish(answer))));
        return answer.reportsUsage ? body.set("usage", usage(answer)) : body;
    }

    @Override
    public StreamEvents stream(ResolvedReply answer) {
        List<ObjectNode> deltas = new ArrayList<>();
        deltas.add(object("role", "assistant", "content", answer.hasText() ? "" : null, "refusal", null));
        ResolvedReply.deltas(answer.text).forEach(text -> deltas.add(object("content", text)));
        for (int index = 0; index < answer.calls.size(); index++) {
            ResolvedReply.Call call = answer.calls.get(index);
            deltas.add(object("tool_calls", List.of(toolCall(call, "").put("index", index))));
            for (String part : ResolvedReply.deltas(call.arguments())) {
                deltas.add(
                        object("tool_calls", List.of(object("index", index, "function", object("arguments", part)))));
            }
        }
        List<String> content = deltas.stream()
                .map(delta -> data(chunk(answer, List.of(choice("delta", delta, null)))))
                .toList();

        List<String> end = new ArrayList<>();
        end.add(data(chunk(answer, List.of(choice("delta", object(), finish(answer))))));
        if (answer.reportsUsage
                && answer.request.json().at("/stream_options/include_usage").booleanValue()) {
            end.add(data(chunk(answer, List.of()).set("usage", usage(answer))));
        }
        end.add("data: [DONE]\n\n");
        return new StreamEvents(content, end, data(error(500, STREAM_ERROR)));
    }

    private static ObjectNode chunk(ResolvedReply answer, List<ObjectNode> choices) {
        return envelope(answer, "chat.completion.chunk", choices).putNull("usage");
    }

    private static ObjectNode envelope(ResolvedReply answer, String kind, List<ObjectNode> choices) {
        return object("id", "chatcmpl-" + answer.serial, "object", kind, "choices", choices)
                .put("created", answer.created)
                .put("model", answer.model);
    }

    private static ObjectNode choice(String field, ObjectNode message, @Nullable String finish) {
        return object("index", 0, field, message, "logprobs", null, "finish_reason", finish);
    }

    private static ObjectNode toolCall(ResolvedReply.Call call, String arguments) {
        ObjectNode function = object("name", call.name(), "arguments", arguments);
        return object("id", "call_" + call.id(), "type", "function", "function", function);
    }

    private static String finish(ResolvedReply answer) {
        if (answer.refused) {
            return "content_filter";
        }
        return answer.capped ? "length" : answer.calls.isEmpty() ? "stop" : "tool_calls";
    }

    private static ObjectNode usage(ResolvedReply answer) {
        ResolvedReply.Usage usage = answer.usage();
        return object("prompt_tokens", usage.input(), "completion_tokens", usage.output())
                .put("total_tokens", usage.input() + usage.output());
    }

    private static String data(ObjectNode chunk) {
        return "data: " + chunk + "\n\n";
    }
}
