package dev.rivumi.token;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.rivumi.token.TokenRefusedException.Reason;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;

/** Reads and writes the two JSON objects of a token. */
final class JsonObjects {
    private static final JsonFactory JSON =
            JsonFactory.builder().disable(JsonFactory.Feature.CHARSET_DETECTION).build();

    /** Receives a field, with the parser on the first token of its value. */
    interface FieldReader {
        void read(String name, JsonParser value) throws IOException, TokenRefusedException;
    }

    /** Writes an object's fields. */
    interface FieldWriter {
        void write(JsonGenerator fields) throws IOException;
    }

    private JsonObjects() {}

    static void read(byte[] json, FieldReader reader) throws TokenRefusedException {
        try (JsonParser parser = JSON.createParser(json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw malformed();
            }
            Set<String> seen = new HashSet<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (!seen.add(name)) {
                    throw new TokenRefusedException(Reason.DUPLICATE_CLAIM, "has a field twice");
                }
                parser.nextToken();
                reader.read(name, parser);
                parser.skipChildren();
            }
            if (parser.nextToken() != null) {
                throw malformed();
            }
        } catch (IOException e) {
            // Jackson's message would quote the token, so it is not the cause.
            throw malformed();
        }
    }

    static byte[] write(FieldWriter writer) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator generator = JSON.createGenerator(bytes)) {
            generator.writeStartObject();
            writer.write(generator);
            generator.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static TokenRefusedException malformed() {
        return new TokenRefusedException(Reason.MALFORMED, "has a header or payload that is not one JSON object");
    }
}
