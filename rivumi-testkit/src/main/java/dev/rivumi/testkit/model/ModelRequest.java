package dev.rivumi.testkit.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A request that a {@link ScriptedModel} received. Its conversation reads the same in every API. Immutable. */
public final class ModelRequest {
    private static final Set<String> MODEL_ITEMS = Set.of("function_call", "custom_tool_call", "reasoning");

    private final String method;
    private final String path;
    private final Map<String, List<String>> headers;
    private final String body;

    ModelRequest(String method, String path, Map<String, List<String>> headers, String body) {
        Map<String, List<String>> copy = new LinkedHashMap<>();
        headers.forEach((name, values) -> copy.put(name.toLowerCase(Locale.ROOT), List.copyOf(values)));
        this.method = method;
        this.path = path;
        this.headers = Collections.unmodifiableMap(copy);
        this.body = body;
    }

    /** Returns the HTTP method. */
    public String method() {
        return method;
    }

    /** Returns the path with its query, such as {@code /v1/messages?beta=true}. */
    public String path() {
        return path;
    }

    /** Returns all headers, with names in lower case. */
    public Map<String, List<String>> headers() {
        return headers;
    }

    /** Returns the first value of a header, whatever the case of its name. */
    public Optional<String> header(String name) {
        return headers.getOrDefault(name.toLowerCase(Locale.ROOT), List.of()).stream()
                .findFirst();
    }

    /** Returns the body as it was sent. */
    public String body() {
        return body;
    }

    /** Returns the model that it names; empty if it names none. */
    public String model() {
        return json().path("model").asText("");
    }

    /** Returns whether it asks for a stream. */
    public boolean streamed() {
        return json().path("stream").booleanValue();
    }

    /** Returns the names of the tools that it offers. */
    public List<String> toolNames() {
        return List.copyOf(tools().keySet());
    }

    /** Returns the text of every tool result in the conversation, oldest first. */
    public List<String> toolResults() {
        List<String> results = new ArrayList<>();
        for (JsonNode entry : conversation()) {
            if (entry.path("role").asText().equals("tool")) {
                results.add(textOf(entry.path("content")));
            } else if (entry.path("type").asText().endsWith("_call_output")) {
                results.add(textOf(entry.path("output")));
            }
            for (JsonNode block : entry.path("content")) {
                if (block.path("type").asText().equals("tool_result")) {
                    results.add(textOf(block.path("content")));
                }
            }
        }
        return List.copyOf(results);
    }

    /** Returns how many replies of the model the conversation already holds: 0 in its first request. */
    public int turn() {
        int turns = 0;
        boolean inReply = false;
        for (JsonNode entry : conversation()) {
            boolean byModel = entry.path("role").asText().equals("assistant")
                    || MODEL_ITEMS.contains(entry.path("type").asText());
            if (byModel && !inReply) {
                turns++;
            }
            inReply = byModel;
        }
        return turns;
    }

    /** Leaves out the headers, which hold the key. */
    @Override
    public String toString() {
        return method + " " + path + " (" + body.length() + " characters)";
    }

    /** Parses anew on each call, because a tree kept for every recorded request would be several times its size. */
    JsonNode json() {
        return WireFormat.parse(body);
    }

    /** How a tool was offered, which decides how the Responses API calls it. The namespace is empty for none. */
    record Tool(boolean custom, String namespace) {}

    Map<String, Tool> tools() {
        Map<String, Tool> tools = new LinkedHashMap<>();
        JsonNode json = json();
        addTools(json.path("tools"), "", tools);
        json.path("input").forEach(item -> addTools(item.path("tools"), "", tools));
        return tools;
    }

    private static void addTools(JsonNode offered, String namespace, Map<String, Tool> tools) {
        for (JsonNode tool : offered) {
            String type = tool.path("type").asText();
            JsonNode name =
                    tool.has("name") ? tool.path("name") : tool.path(type).path("name");
            if (type.equals("namespace")) {
                addTools(tool.path("tools"), name.asText(), tools);
            } else if (name.isTextual()) {
                tools.putIfAbsent(name.asText(), new Tool(type.equals("custom"), namespace));
            }
        }
    }

    private JsonNode conversation() {
        JsonNode json = json();
        return json.has("messages") ? json.path("messages") : json.path("input");
    }

    private static String textOf(JsonNode content) {
        StringBuilder text = new StringBuilder(content.asText(""));
        content.forEach(part -> text.append(part.path("text").asText("")));
        return text.toString();
    }
}
