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

/** An immutable JSON value. Reading never fails: what is missing or of another type reads as empty. */
public final class JsonValue {
    /** JSON's {@code null}, and what a missing member reads as. */
    public static final JsonValue NULL = new JsonValue(null);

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

    private record Members(Map<String, JsonValue> byName) {}

    private record Items(List<JsonValue> inOrder) {}

    private record Digits(String literal) {}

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

    private final @Nullable Object value;

    private JsonValue(@Nullable Object value) {
        this.value = value;
    }

    /** Returns an object without members. */
    public static JsonValue object() {
        return new JsonValue(new Members(Map.of()));
    }

    /** Returns an object with these members. */
    public static JsonValue object(Map<String, JsonValue> members) {
        return new JsonValue(new Members(Collections.unmodifiableMap(new LinkedHashMap<>(members))));
    }

    /** Parses one value from UTF-8, UTF-16 or UTF-32, with or without a byte order mark. */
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

    /** As {@link #parseOrNull(byte[])}. */
    public static JsonValue parseOrNull(String text) {
        return parseOrNull(text.getBytes(UTF_8));
    }

    /** Returns this object with a member set to a value, string, number, boolean or list of those. */
    public JsonValue with(String name, Object member) {
        Map<String, JsonValue> members = new LinkedHashMap<>(members());
        members.put(name, of(member));
        return new JsonValue(new Members(Collections.unmodifiableMap(members)));
    }

    public JsonValue without(String name) {
        Map<String, JsonValue> members = new LinkedHashMap<>(members());
        members.remove(name);
        return object(members);
    }

    public JsonValue get(String name) {
        return members().getOrDefault(name, NULL);
    }

    public Map<String, JsonValue> members() {
        return value instanceof Members members ? members.byName() : Map.of();
    }

    public List<JsonValue> items() {
        return value instanceof Items items ? items.inOrder() : List.of();
    }

    public List<String> texts() {
        return items().stream().map(JsonValue::text).toList();
    }

    /** Returns a string's content, or how a number or boolean is written. */
    public String text() {
        if (value instanceof Digits digits) {
            return digits.literal();
        }
        return value instanceof String || value instanceof Boolean ? value.toString() : "";
    }

    public boolean isNull() {
        return value == null;
    }

    public boolean isString() {
        return value instanceof String;
    }

    public boolean isObject() {
        return value instanceof Members;
    }

    public boolean isArray() {
        return value instanceof Items;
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
            return new JsonValue(new Items(list.stream().map(JsonValue::of).toList()));
        } else if (value instanceof Number) {
            return new JsonValue(new Digits(value.toString()));
        } else if (value instanceof String || value instanceof Boolean) {
            return new JsonValue(value);
        }
        throw new IllegalArgumentException("Not a JSON value: " + value.getClass());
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
                yield new JsonValue(new Members(Collections.unmodifiableMap(members)));
            }
            case START_ARRAY -> {
                List<JsonValue> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(read(parser));
                }
                yield new JsonValue(new Items(List.copyOf(items)));
            }
            case VALUE_STRING -> new JsonValue(parser.getText());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new JsonValue(new Digits(parser.getText()));
            case VALUE_TRUE, VALUE_FALSE -> new JsonValue(parser.getBooleanValue());
            default -> NULL;
        };
    }

    private void write(JsonGenerator generator) throws IOException {
        if (value instanceof Members members) {
            generator.writeStartObject();
            for (Map.Entry<String, JsonValue> member : members.byName().entrySet()) {
                generator.writeFieldName(member.getKey());
                member.getValue().write(generator);
            }
            generator.writeEndObject();
        } else if (value instanceof Items items) {
            generator.writeStartArray();
            for (JsonValue item : items.inOrder()) {
                item.write(generator);
            }
            generator.writeEndArray();
        } else if (value instanceof Digits digits) {
            generator.writeNumber(digits.literal());
        } else if (value instanceof String string) {
            generator.writeString(string);
        } else if (value instanceof Boolean flag) {
            generator.writeBoolean(flag);
        } else {
            generator.writeNull();
        }
    }
}
