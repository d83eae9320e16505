package dev.rivumi.agent.model;

import dev.rivumi.agent.json.JsonValue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Builds one of Anthropic's messages from its events. */
final class MessagesAssembly implements WireFormat.Assembly {
    private final StreamedObject message = new StreamedObject();
    private final Map<String, StreamedObject> blocks = new LinkedHashMap<>();
    private boolean ended;

    @Override
    public void add(JsonValue event) {
        switch (event.get("type").text()) {
            case "content_block_start" -> block(event).add(event.get("content_block"));
            case "content_block_delta" -> block(event).add(event.get("delta").without("type"));
            case "message_delta" -> message.add(event.get("delta"));
            case "message_stop" -> ended = true;
            default -> {}
        }
    }

    @Override
    public Optional<JsonValue> whole() {
        JsonValue content = JsonValue.of(
                blocks.values().stream().map(MessagesAssembly::whole).toList());
        return ended ? Optional.of(message.whole().with("content", content)) : Optional.empty();
    }

    private StreamedObject block(JsonValue event) {
        return blocks.computeIfAbsent(
                event.get("index").text(),
                index -> new StreamedObject("text", "thinking", "signature", "partial_json"));
    }

    private static JsonValue whole(StreamedObject pieces) {
        JsonValue block = pieces.whole();
        return block.get("partial_json").text().isEmpty() ? block : block.with("input", block.get("partial_json"));
    }
}
