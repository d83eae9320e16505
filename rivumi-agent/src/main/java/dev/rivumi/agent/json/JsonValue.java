package dev.rivumi.agent.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An immutable JSON value, for a program that has only Jackson's parser and not its trees. Reading never fails: what is
 * missing or of another type reads as empty.
 *
 * @param type the token that it starts with
 * @param text a string's content, or how a number or boolean is written
 */
public record JsonValue(JsonToken type, String text, List<JsonValue> items, Map<String, JsonValue> members) {
    /** JSON's {@code null}, and what a missing member reads as. */
    public static final JsonValue NULL = scalar(JsonToken.VALUE_NULL, "");

    /** The text was not one JSON value. */
    public static final class MalformedException extends Exception {
        private static final long serialVersionUID = 1L;

        private MalformedException(String message) {
            super(message);
        }
    }

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            // Names come from the sender, so they stay out of the factory's shared table.
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(64).build())
            .build();

    /** A tree takes many times the memory of its text. Jackson 2.15 cannot count tokens itself. */
    private static final int MAX_TOKENS = 200_000;

    private static final class CountingParser extends JsonParserDelegate {
        private int tokens;

        CountingParser(JsonParser parser) {
            super(parser);
        }

        @Override
        public @Nullable JsonToken nextToken() throws IOException {
            JsonToken token = delegate.nextToken();
            if (token != null && ++tokens > MAX_TOKENS) {
                throw new JsonParseException(this, "There are more than " + MAX_TOKENS + " names and values");
            }
            return token;
        }
    }

    /** Returns an object without members. */
    public static JsonValue object() {
        return object(Map.of());
    }

    /** Returns an object with these members, which the caller must not change afterwards. */
    public static JsonValue object(Map<String, JsonValue> members) {
        return new JsonValue(JsonToken.START_OBJECT, "", List.of(), Collections.unmodifiableMap(members));
    }

    public static JsonValue parse(byte[] bytes) throws MalformedException {
        try (JsonParser parser = new CountingParser(FACTORY.createParser(bytes))) {
            parser.nextToken();
            JsonValue json = read(parser);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "More follows the first value");
            }
            return json;
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw new MalformedException(e.getOriginalMessage()
                    + (at == null ? "" : " (line " + at.getLineNr() + ", column " + at.getColumnNr() + ")"));
        } catch (IOException e) {
            throw new MalformedException("The text is not valid Unicode");
        }
    }

    /** Parses one value, and reads anything else as {@link #NULL}. */
    public static JsonValue parseOrNull(byte[] bytes) {
        try {
            return parse(bytes);
        } catch (MalformedException e) {
            return NULL;
        }
    }

    public static JsonValue parseOrNull(String text) {
        return parseOrNull(text.getBytes(UTF_8));
    }

    /** Returns this object with a member set to a value, string, number, boolean or list of those. */
    public JsonValue with(String name, Object member) {
        Map<String, JsonValue> changed = new LinkedHashMap<>(members);
        changed.put(name, of(member));
        return object(changed);
    }

    public JsonValue without(String name) {
        Map<String, JsonValue> changed = new LinkedHashMap<>(members);
        changed.remove(name);
        return object(changed);
    }

    public JsonValue get(String name) {
        return members.getOrDefault(name, NULL);
    }

    public List<String> texts() {
        return items.stream().map(JsonValue::text).toList();
    }

    public boolean isNull() {
        return type == JsonToken.VALUE_NULL;
    }

    public boolean isString() {
        return type == JsonToken.VALUE_STRING;
    }

    public boolean isObject() {
        return type == JsonToken.START_OBJECT;
    }

    public boolean isArray() {
        return type == JsonToken.START_ARRAY;
    }

    /** Returns it as UTF-8, on one line. */
    public byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator generator = FACTORY.createGenerator(bytes)) {
            write(generator);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @Override
    public String toString() {
        return new String(toBytes(), UTF_8);
    }

    /** Returns a string, number, boolean or list of those as a value. */
    public static JsonValue of(Object value) {
        if (value instanceof JsonValue json) {
            return json;
        } else if (value instanceof List<?> list) {
            return new JsonValue(
                    JsonToken.START_ARRAY, "", list.stream().map(JsonValue::of).toList(), Map.of());
        } else if (value instanceof Integer || value instanceof Long) {
            return scalar(JsonToken.VALUE_NUMBER_INT, value.toString());
        } else if (value instanceof Boolean flag) {
            return scalar(flag ? JsonToken.VALUE_TRUE : JsonToken.VALUE_FALSE, flag.toString());
        }
        return scalar(JsonToken.VALUE_STRING, (String) value);
    }

    private static JsonValue scalar(JsonToken type, String text) {
        return new JsonValue(type, text, List.of(), Map.of());
    }

    private static JsonValue read(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == null) {
            throw new JsonParseException(parser, "There is no value");
        }
        return switch (token) {
            case START_OBJECT -> {
                Map<String, JsonValue> members = new LinkedHashMap<>();
                while (parser.nextToken() == JsonToken.FIELD_NAME) {
                    String name = parser.currentName();
                    parser.nextToken();
                    members.put(name, read(parser));
                }
                yield object(members);
            }
            case START_ARRAY -> {
                List<JsonValue> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(read(parser));
                }
                yield of(items);
            }
            case VALUE_NULL -> NULL;
            default -> scalar(token, parser.getText());
        };
    }

    private void write(JsonGenerator generator) throws IOException {
        switch (type) {
            case START_OBJECT -> {
                generator.writeStartObject();
                for (Map.Entry<String, JsonValue> member : members.entrySet()) {
                    generator.writeFieldName(member.getKey());
                    member.getValue().write(generator);
                }
                generator.writeEndObject();
            }
            case START_ARRAY -> {
                generator.writeStartArray();
                for (JsonValue item : items) {
                    item.write(generator);
                }
                generator.writeEndArray();
            }
            case VALUE_STRING -> generator.writeString(text);
            case VALUE_NULL -> generator.writeNull();
            default -> generator.writeRawValue(text);
        }
    }
}
