package dev.rivumi.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rivumi.core.tree.Content;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Rivumi's own documents. Reading skips unknown fields, so that a later release can add some. */
public final class Json {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            // A document cut short by a failure must not be closed into one that looks whole.
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            // Names come from the sender, so they stay out of the factory's shared table.
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private static final int MAX_SCALE = 100;
    private static final int UNKNOWN_LENGTH = -1;

    /** Writes one value. */
    public interface Body {
        void writeTo(JsonGenerator out) throws IOException;
    }

    /** Reads one value, token by token. */
    public interface Reading<T> {
        T readFrom(JsonParser in) throws IOException;
    }

    /** Loaded on first use, since a mapper is slow to start and writing needs none. */
    private static final class Trees {
        static final ObjectMapper MAPPER = new ObjectMapper(FACTORY.copy())
                .enable(
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                        DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    }

    private Json() {}

    public static String write(Body body) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            body.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** Writes UTF-8, and leaves the stream open. */
    public static void write(OutputStream stream, Body body) throws IOException {
        try (JsonGenerator out = FACTORY.createGenerator(stream)) {
            body.writeTo(out);
        }
    }

    public static void writeList(JsonGenerator out, List<String> values) throws IOException {
        out.writeStartArray();
        for (String value : values) {
            out.writeString(value);
        }
        out.writeEndArray();
    }

    public static void writeList(JsonGenerator out, String name, List<String> values) throws IOException {
        out.writeFieldName(name);
        writeList(out, values);
    }

    public static void writeMap(JsonGenerator out, String name, Map<String, String> values) throws IOException {
        out.writeObjectFieldStart(name);
        for (Map.Entry<String, String> entry : values.entrySet()) {
            out.writeStringField(entry.getKey(), entry.getValue());
        }
        out.writeEndObject();
    }

    public static void writeIfPresent(JsonGenerator out, String name, Optional<?> value) throws IOException {
        if (value.isPresent()) {
            out.writeStringField(name, value.get().toString());
        }
    }

    /** Streams a file's bytes as the field {@code content} if they are text, and otherwise as {@code base64}. */
    public static void writeContent(JsonGenerator out, Content content, boolean asText) throws IOException {
        out.writeFieldName(asText ? "content" : "base64");
        try (InputStream in = content.open()) {
            if (asText) {
                out.writeString(new InputStreamReader(in, UTF_8), UNKNOWN_LENGTH);
            } else {
                out.writeBinary(in, UNKNOWN_LENGTH);
            }
        }
    }

    /** Returns the JSON Pointer to a member, kept short and encodable whatever its name. */
    public static String pointer(String parent, String name) {
        String token =
                Texts.shorten(name, PathRules.MAX_PATH_BYTES).replace("~", "~0").replace("/", "~1");
        return parent + "/" + (Texts.isWellFormed(token) ? token : Texts.escape(token, false));
    }

    public static JsonNode parse(String json) {
        try {
            return Trees.MAPPER.readTree(json);
        } catch (JsonProcessingException e) {
            throw invalid();
        }
    }

    public static <T> T read(String json, Reading<T> reading) {
        try {
            return read(FACTORY.createParser(JsonText.of(json)), reading);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads a stream to its end, and leaves it open. */
    public static <T> T read(InputStream stream, Reading<T> reading) throws IOException {
        try {
            return read(
                    FACTORY.createParser(JsonText.of(stream)).disable(JsonParser.Feature.AUTO_CLOSE_SOURCE), reading);
        } catch (CharConversionException e) {
            throw invalid();
        }
    }

    /** Reads the value at whose start the parser stands. */
    public static JsonNode readValue(JsonParser in) throws IOException {
        return Trees.MAPPER
                .reader()
                .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(in);
    }

    private static <T> T read(JsonParser in, Reading<T> reading) throws IOException {
        try (in) {
            T value = reading.readFrom(in);
            if (in.nextToken() != null) {
                throw invalid();
            }
            return value;
        } catch (JsonProcessingException e) {
            throw invalid();
        }
    }

    /** Jackson's own message quotes the document, which may hold a caller's files. */
    private static IllegalArgumentException invalid() {
        return new IllegalArgumentException(
                "The document is not valid JSON, was cut short, or is in a legacy encoding. Keep it as it was written, in UTF-8.");
    }

    public static String requiredText(JsonNode parent, String name) {
        return text(parent, name).orElseThrow(() -> malformed(name));
    }

    public static long requiredNumber(JsonNode parent, String name) {
        return field(parent, name, node -> node.canConvertToLong() && node.canConvertToExactIntegral())
                .orElseThrow(() -> malformed(name))
                .longValue();
    }

    /** Refuses an exponent so large that the number could not be written out. */
    public static Optional<BigDecimal> decimal(JsonNode parent, String name) {
        return field(
                        parent,
                        name,
                        node -> node.isNumber()
                                && Math.abs((long) node.decimalValue().scale()) <= MAX_SCALE)
                .map(JsonNode::decimalValue);
    }

    public static Optional<String> text(JsonNode parent, String name) {
        return field(parent, name, JsonNode::isTextual).map(JsonNode::textValue);
    }

    public static boolean flag(JsonNode parent, String name) {
        return field(parent, name, JsonNode::isBoolean).isPresent()
                && parent.path(name).booleanValue();
    }

    public static Optional<JsonNode> object(JsonNode parent, String name) {
        return field(parent, name, JsonNode::isObject);
    }

    public static Optional<Instant> instant(JsonNode parent, String name) {
        try {
            return text(parent, name).map(Instant::parse);
        } catch (DateTimeParseException e) {
            throw malformed(name);
        }
    }

    public static <T> List<T> list(JsonNode parent, String name, Function<JsonNode, T> read) {
        List<T> values = new ArrayList<>();
        field(parent, name, JsonNode::isArray).ifPresent(array -> array.forEach(node -> values.add(read.apply(node))));
        return values;
    }

    public static List<String> texts(JsonNode parent, String name) {
        return list(parent, name, node -> textOf(node, name));
    }

    public static Map<String, String> map(JsonNode parent, String name) {
        Map<String, String> values = new LinkedHashMap<>();
        object(parent, name)
                .ifPresent(object -> object.properties()
                        .forEach(entry -> values.put(entry.getKey(), textOf(entry.getValue(), name))));
        return values;
    }

    public static IllegalArgumentException malformed(String name) {
        return new IllegalArgumentException("The document's '" + name + "' is missing or malformed.");
    }

    private static String textOf(JsonNode node, String name) {
        if (!node.isTextual()) {
            throw malformed(name);
        }
        return node.textValue();
    }

    private static Optional<JsonNode> field(JsonNode parent, String name, Predicate<JsonNode> expected) {
        if (!parent.hasNonNull(name)) {
            return Optional.empty();
        }
        if (!expected.test(parent.path(name))) {
            throw malformed(name);
        }
        return Optional.of(parent.path(name));
    }
}
