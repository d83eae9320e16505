package dev.rivumi.gateway.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.function.UnaryOperator;
import okio.Buffer;
import okio.BufferedSource;

/** Reads JSON within limits that bound the tree, and writes it back with its numbers unchanged. */
public final class Json {
    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(200)
                            .maxStringLength(Integer.MAX_VALUE) // The body's own cap bounds it.
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
    private static final ObjectReader LAST_KEY_WINS = MAPPER.readerFor(JsonNode.class);
    private static final ObjectReader UNIQUE_KEYS =
            LAST_KEY_WINS.with(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

    private static final JsonFactory STREAMING = JsonFactory.builder()
            // Jackson 2.15 has no cap on names. This puts them under the cap on strings.
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(4 << 20).build())
            .build();

    private Json() {}

    /** Consumes one value, within the limits. */
    public static JsonNode parse(Buffer body, boolean allowDuplicates) throws IOException {
        ObjectReader reader = allowDuplicates ? LAST_KEY_WINS : UNIQUE_KEYS;
        return read(reader, reader.createParser(body.inputStream()));
    }

    /** Returns the missing node for what is not JSON. */
    public static JsonNode parseOrMissing(String text) {
        try {
            return read(LAST_KEY_WINS, LAST_KEY_WINS.createParser(text));
        } catch (IOException | NumberFormatException e) {
            return MissingNode.getInstance();
        }
    }

    /** Returns JSON with its strings spelled plainly, and any other text as it is. */
    public static String withoutEscapes(String text) {
        JsonNode json = parseOrMissing(text);
        return json.isContainerNode() ? json.toString() : text;
    }

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static Buffer write(JsonNode node) {
        Buffer buffer = new Buffer();
        try {
            MAPPER.writeValue(buffer.outputStream(), node);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return buffer;
    }

    /** Whether the text may give the quoted key an object or a string. Much cheaper than parsing it. */
    public static boolean mayHave(String text, String quotedKey) {
        for (int at = text.indexOf(quotedKey); at >= 0; at = text.indexOf(quotedKey, at + 1)) {
            if (!text.startsWith(":null", at + quotedKey.length())) {
                return true;
            }
        }
        return false;
    }

    /** Copies JSON of any size, changing the strings under the given key. */
    public static void copy(BufferedSource from, OutputStream to, String key, UnaryOperator<String> change)
            throws IOException {
        try (JsonParser parser = STREAMING.createParser(from.inputStream());
                JsonGenerator generator = STREAMING.createGenerator(to)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.VALUE_STRING && key.equals(parser.currentName())) {
                    generator.writeString(change.apply(parser.getText()));
                } else if (token.isNumeric()) {
                    generator.writeNumber(parser.getText());
                } else {
                    generator.copyCurrentEvent(parser);
                }
            }
        }
    }

    /** A parser that fails is left open: closing it would add its names, however long, to the factory's shared table. */
    private static JsonNode read(ObjectReader reader, JsonParser parser) throws IOException {
        JsonNode tree = reader.readTree(new BoundedParser(parser));
        parser.close();
        return tree == null ? MissingNode.getInstance() : tree;
    }
}
