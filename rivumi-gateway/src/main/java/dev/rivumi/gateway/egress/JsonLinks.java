package dev.rivumi.gateway.egress;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.rivumi.core.internal.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.UnaryOperator;
import okio.BufferedSource;

/** Changes the links in a JSON index of any size as it streams by. */
final class JsonLinks {

    private static final JsonFactory PARSERS = JsonFactory.builder()
            // Jackson 2.15 has no cap on names. This puts them under the cap on strings.
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(4 << 20).build())
            .build();

    private JsonLinks() {}

    /** Copies JSON, changing the strings under the given key. */
    static void copy(BufferedSource from, OutputStream to, String key, UnaryOperator<String> change)
            throws IOException {
        try (JsonParser in = PARSERS.createParser(from.inputStream())) {
            Json.write(to, out -> {
                for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
                    if (token == JsonToken.VALUE_STRING && key.equals(in.currentName())) {
                        out.writeString(change.apply(in.getText()));
                    } else if (token.isNumeric()) {
                        out.writeNumber(in.getText());
                    } else {
                        out.copyCurrentEvent(in);
                    }
                }
            });
        }
    }
}
