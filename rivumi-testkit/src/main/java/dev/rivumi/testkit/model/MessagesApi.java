package dev.rivumi.testkit.model;

import static dev.rivumi.testkit.model.WireFormat.event;
import static dev.rivumi.testkit.model.WireFormat.object;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Anthropic Messages. */
final class MessagesApi implements WireFormat {
    @Override
    public ObjectNode whole(ResolvedReply answer) {
        List<ObjectNode> blocks = new ArrayList<>();
        if (answer.hasText()) {
            blocks.add(textBlock(answer.text));
        }
        for (ResolvedReply.Call call : answer.calls) {
            // Here the arguments are part of the body, so malformed ones can only travel as a string.
            boolean malformed = WireFormat.parse(call.arguments()).isMissingNode();
            blocks.add(toolBlock(call, malformed ? call.arguments() : new RawValue(call.arguments())));
        }
        return message(answer, blocks, stopReason(answer), answer.usage().output());
    }

    @Override
    public StreamEvents stream(ResolvedReply answer) {
        List<String> content = new ArrayList<>();
        long firstTokens = Math.min(1, answer.usage().output());
        content.add(event("message_start", object("message", message(answer, List.of(), null, firstTokens))));
        int index = 0;
        if (answer.hasText()) {
            addBlock(content, index++, textBlock(""), "text_delta", "text", answer.text);
        }
        for (ResolvedReply.Call call : answer.calls) {
            addBlock(content, index++, toolBlock(call, object()), "input_json_delta", "partial_json", call.arguments());
        }
        content.add(2, event("ping", object()));

        ObjectNode last = object("delta", object("stop_reason", stopReason(answer), "stop_sequence", null));
        if (answer.reportsUsage) {
            last.set("usage", object("output_tokens", answer.usage().output()));
        }
        List<String> end = List.of(event("message_delta", last), event("message_stop", object()));
        return new StreamEvents(content, end, event("error", error(500, STREAM_ERROR)));
    }

    @Override
    public ObjectNode error(int status, String message) {
        String type = switch (status) {
            case 401 -> "authentication_error";
            case 402 -> "billing_error";
            case 403 -> "permission_error";
            case 404 -> "not_found_error";
            case 413 -> "request_too_large";
            case 429 -> "rate_limit_error";
            case 504 -> "timeout_error";
            case 529 -> "overloaded_error";
            default -> status >= 500 ? "api_error" : "invalid_request_error";
        };
        return object("type", "error", "error", object("type", type, "message", message), "request_id", "req_scripted");
    }

    private static void addBlock(
            List<String> events, int index, ObjectNode empty, String deltaType, String field, String text) {
        events.add(event("content_block_start", object("index", index, "content_block", empty)));
        for (String part : ResolvedReply.deltas(text)) {
            events.add(event(
                    "content_block_delta", object("index", index, "delta", object("type", deltaType, field, part))));
        }
        events.add(event("content_block_stop", object("index", index)));
    }

    private static ObjectNode message(
            ResolvedReply answer, List<ObjectNode> blocks, @Nullable String stopReason, long outputTokens) {
        ObjectNode message = object("id", "msg_" + answer.serial, "type", "message", "role", "assistant")
                .put("model", answer.model)
                .putPOJO("content", blocks)
                .put("stop_reason", stopReason)
                .putNull("stop_sequence");
        ObjectNode usage = object("input_tokens", answer.usage().input(), "output_tokens", outputTokens)
                .put("cache_creation_input_tokens", 0)
                .put("cache_read_input_tokens", 0);
        return answer.reportsUsage ? message.set("usage", usage) : message;
    }

    private static ObjectNode textBlock(String text) {
        return object("type", "text", "text", text);
    }

    private static ObjectNode toolBlock(ResolvedReply.Call call, Object input) {
        return object("type", "tool_use", "id", "toolu_" + call.id(), "name", call.name(), "input", input)
                .set("caller", object("type", "direct"));
    }

    private static String stopReason(ResolvedReply answer) {
        if (answer.refused) {
            return "refusal";
        }
        return answer.capped ? "max_tokens" : answer.calls.isEmpty() ? "end_turn" : "tool_use";
    }
}
