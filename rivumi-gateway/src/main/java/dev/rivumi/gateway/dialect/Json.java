package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.gateway.SideDoor;
import dev.rivumi.gateway.net.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import okio.Buffer;

/** Reads JSON within limits that bound the tree, and writes it back with its numbers unchanged. */
final class Json {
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

    private Json() {}

    /** Consumes a request's body. */
    static ObjectNode parseRequest(Buffer body, boolean allowDuplicates) throws Refusal {
        try {
            ObjectReader reader = allowDuplicates ? LAST_KEY_WINS : UNIQUE_KEYS;
            if (read(reader, reader.createParser(body.inputStream())) instanceof ObjectNode object) {
                return object;
            }
        } catch (StreamConstraintsException e) {
            throw Refusal.invalid("The body nests too deeply, or has too many values or too long a key or number.");
        } catch (IOException | NumberFormatException e) {
            if (String.valueOf(e.getMessage()).startsWith("Duplicate field")) {
                throw Place.closed(SideDoor.DUPLICATE_KEYS, "a key twice in one JSON object");
            }
        }
        throw Refusal.invalid("The body must be one JSON object in UTF-8, uncompressed, with nothing after it.");
    }

    /** Returns the missing node for what is not JSON. */
    static JsonNode parseOrMissing(String text) {
        try {
            return read(LAST_KEY_WINS, LAST_KEY_WINS.createParser(text));
        } catch (IOException | NumberFormatException e) {
            return MissingNode.getInstance();
        }
    }

    /** Returns JSON with its strings spelled plainly, and any other text as it is. */
    static String withoutEscapes(String text) {
        JsonNode json = parseOrMissing(text);
        return json.isContainerNode() ? json.toString() : text;
    }

    static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    static Buffer write(JsonNode node) {
        Buffer buffer = new Buffer();
        try {
            MAPPER.writeValue(buffer.outputStream(), node);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return buffer;
    }

    /** Whether the text may give the quoted key an object or a string. Much cheaper than parsing it. */
    static boolean mayHave(String text, String quotedKey) {
        for (int at = text.indexOf(quotedKey); at >= 0; at = text.indexOf(quotedKey, at + 1)) {
            if (!text.startsWith(":null", at + quotedKey.length())) {
                return true;
            }
        }
        return false;
    }

    /** A parser that fails is left open: closing it would add its names, however long, to the factory's shared table. */
    private static JsonNode read(ObjectReader reader, JsonParser parser) throws IOException {
        JsonNode tree = reader.readTree(new BoundedParser(parser));
        parser.close();
        return tree == null ? MissingNode.getInstance() : tree;
    }
}
