package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import okio.Buffer;

/** Reads a sandbox's or a provider's JSON within limits that bound the tree, and writes it back with its numbers unchanged. */
public final class BoundedJson {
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

    private BoundedJson() {}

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

    public static Buffer write(JsonNode node) {
        Buffer buffer = new Buffer();
        try {
            MAPPER.writeValue(buffer.outputStream(), node);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return buffer;
    }

    /** A parser that fails is left open: closing it would add its names, however long, to the factory's shared table. */
    private static JsonNode read(ObjectReader reader, JsonParser parser) throws IOException {
        JsonNode tree = reader.readTree(new BoundedParser(parser));
        parser.close();
        return tree == null ? MissingNode.getInstance() : tree;
    }
}
