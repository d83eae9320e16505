package dev.rivumi.testkit.model;

import static dev.rivumi.testkit.model.WireFormat.object;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** OpenAI Responses. An instance serves one request, because it numbers the events. */
final class ResponsesApi implements WireFormat {
    private static final ModelRequest.Tool PLAIN_FUNCTION = new ModelRequest.Tool(false, "");

    private final List<String> events = new ArrayList<>();
    private final List<ObjectNode> items = new ArrayList<>();

    /** The whole response is what a stream builds up. */
    @Override
    public ObjectNode whole(ResolvedReply answer) {
        addContent(answer);
        return finished(answer);
    }

    @Override
    public StreamEvents stream(ResolvedReply answer) {
        addContent(answer);
        return new StreamEvents(
                events,
                List.of(next("response." + status(answer), object("response", finished(answer)))),
                next("error", object("code", "server_error", "message", STREAM_ERROR, "param", null)));
    }

    private void addContent(ResolvedReply answer) {
        add("response.created", object("response", response(answer, "in_progress", List.of())));
        add("response.in_progress", object("response", response(answer, "in_progress", List.of())));
        if (answer.hasText()) {
            addMessage("msg_" + answer.serial, answer.text);
        }
        Map<String, ModelRequest.Tool> tools = answer.request.tools();
        answer.calls.forEach(call -> addCall(call, tools.getOrDefault(call.name(), PLAIN_FUNCTION)));
    }

    private void addMessage(String id, String text) {
        ObjectNode item = object("id", id, "type", "message", "role", "assistant", "content", List.of());
        open(item);
        add("response.content_part.added", inText(id).set("part", textPart("")));
        for (String delta : ResolvedReply.deltas(text)) {
            add("response.output_text.delta", inText(id).put("delta", delta).putPOJO("logprobs", List.of()));
        }
        add("response.output_text.done", inText(id).put("text", text).putPOJO("logprobs", List.of()));
        add("response.content_part.done", inText(id).set("part", textPart(text)));
        close(item.putPOJO("content", List.of(textPart(text))));
    }

    private void addCall(ResolvedReply.Call call, ModelRequest.Tool tool) {
        String id = (tool.custom() ? "ctc_" : "fc_") + call.id();
        String type = tool.custom() ? "custom_tool_call" : "function_call";
        String field = tool.custom() ? "input" : "arguments";
        ObjectNode item =
                object("id", id, "type", type, "call_id", "call_" + call.id(), "name", call.name(), field, "");
        if (!tool.namespace().isEmpty()) {
            item.put("namespace", tool.namespace());
        }
        open(item);
        String prefix = "response." + type + "_" + field;
        ResolvedReply.deltas(call.arguments())
                .forEach(delta -> add(prefix + ".delta", inItem(id).put("delta", delta)));
        add(prefix + ".done", inItem(id).put("name", call.name()).put(field, call.arguments()));
        close(item.put(field, call.arguments()));
    }

    private void open(ObjectNode item) {
        item.put("status", "in_progress");
        add("response.output_item.added", object("output_index", items.size(), "item", item));
    }

    private void close(ObjectNode item) {
        item.put("status", "completed");
        add("response.output_item.done", object("output_index", items.size(), "item", item));
        items.add(item);
    }

    private ObjectNode inItem(String id) {
        return object("item_id", id, "output_index", items.size());
    }

    private ObjectNode inText(String id) {
        return inItem(id).put("content_index", 0);
    }

    private void add(String type, ObjectNode fields) {
        events.add(next(type, fields));
    }

    private String next(String type, ObjectNode fields) {
        return WireFormat.event(type, fields.put("sequence_number", events.size()));
    }

    private ObjectNode finished(ResolvedReply answer) {
        ObjectNode response = response(answer, status(answer), items);
        if (answer.capped || answer.refused) {
            response.set(
                    "incomplete_details", object("reason", answer.refused ? "content_filter" : "max_output_tokens"));
        }
        ResolvedReply.Usage used = answer.usage();
        ObjectNode usage = object("input_tokens", used.input(), "output_tokens", used.output())
                .put("total_tokens", used.input() + used.output())
                .putPOJO("input_tokens_details", object("cached_tokens", 0, "cache_write_tokens", 0))
                .putPOJO("output_tokens_details", object("reasoning_tokens", 0));
        return answer.reportsUsage ? response.set("usage", usage) : response;
    }

    private static ObjectNode response(ResolvedReply answer, String status, List<ObjectNode> output) {
        ObjectNode response = object("id", "resp_" + answer.serial, "object", "response", "status", status)
                .put("created_at", answer.created)
                .put("model", answer.model)
                .putPOJO("output", output)
                .putPOJO("tools", List.of())
                .put("tool_choice", "auto")
                .put("parallel_tool_calls", true);
        List.of("error", "incomplete_details", "instructions", "metadata", "temperature", "top_p", "usage")
                .forEach(response::putNull);
        return response;
    }

    private static ObjectNode textPart(String text) {
        return object("type", "output_text", "text", text, "annotations", List.of(), "logprobs", List.of());
    }

    private static String status(ResolvedReply answer) {
        return answer.capped || answer.refused ? "incomplete" : "completed";
    }
}
