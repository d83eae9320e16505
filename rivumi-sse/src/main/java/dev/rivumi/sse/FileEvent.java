package dev.rivumi.sse;

import static dev.rivumi.sse.FileStreamException.corrupt;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The JSON object in one event of a file stream. */
final class FileEvent {
    private static final Set<String> FIELDS =
            Set.of("type", "size", "isBinary", "encoding", "data", "bytesRead", "error");
    private static final JsonFactory JSON = JsonFactory.builder()
            // Names come from the sender, so they stay out of the factory's shared table.
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(SseOptions.LARGEST_CAP)
                    .build())
            .build();

    private final Map<String, Object> fields = new HashMap<>();

    private FileEvent() {}

    static FileEvent parse(String json) throws FileStreamException {
        FileEvent event = new FileEvent();
        try (JsonParser parser = JSON.createParser(json)) {
            if (event.read(parser)) {
                return event;
            }
        } catch (IOException e) {
            // Jackson's message would quote the file, so it is not the cause.
            throw corrupt("an event is not valid JSON");
        }
        throw corrupt("an event is not one JSON object with distinct fields");
    }

    boolean has(String name) {
        return fields.containsKey(name);
    }

    boolean isTrue(String name) {
        return Boolean.TRUE.equals(fields.get(name));
    }

    String text(String name) throws FileStreamException {
        if (fields.get(name) instanceof String text) {
            return text;
        }
        throw corrupt("an event has no text in \"" + name + "\"");
    }

    String textOr(String name, String fallback) {
        return fields.get(name) instanceof String text ? text : fallback;
    }

    long count(String name) throws FileStreamException {
        if (fields.get(name) instanceof Long count && count >= 0) {
            return count;
        }
        throw corrupt("an event has no count of bytes in \"" + name + "\"");
    }

    private boolean read(JsonParser parser) throws IOException {
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            return false;
        }
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            JsonToken token = parser.nextToken();
            if (FIELDS.contains(name) && fields.put(name, value(parser, token)) != null) {
                return false;
            }
            parser.skipChildren();
        }
        return parser.nextToken() == null;
    }

    private static Object value(JsonParser parser, JsonToken token) throws IOException {
        return switch (token) {
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT -> parser.getLongValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> token;
        };
    }
}
