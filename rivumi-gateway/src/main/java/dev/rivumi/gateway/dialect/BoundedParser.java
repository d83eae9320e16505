package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Caps the number of tokens and the length of names, which Jackson 2.15 cannot do itself. */
final class BoundedParser extends JsonParserDelegate {
    private static final int MAX_TOKENS = 500_000;
    private static final int MAX_NAME_LENGTH = 4096;

    private int tokens;

    BoundedParser(JsonParser parser) {
        super(parser);
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
        JsonToken token = delegate.nextToken();
        if (token != null && ++tokens > MAX_TOKENS) {
            throw new StreamConstraintsException("There are too many values.");
        }
        if (token == JsonToken.FIELD_NAME && delegate.currentName().length() > MAX_NAME_LENGTH) {
            throw new StreamConstraintsException("A name is too long.");
        }
        return token;
    }

    @Override
    public @Nullable String nextFieldName() throws IOException {
        return nextToken() == JsonToken.FIELD_NAME ? delegate.currentName() : null;
    }
}
