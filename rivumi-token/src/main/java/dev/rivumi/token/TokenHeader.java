package dev.rivumi.token;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.rivumi.token.TokenRefusedException.Reason;
import java.io.IOException;

/** A token's header. It is read before the signature is checked, so all it can do is name one of our keys. */
final class TokenHeader {
    private static final String ALGORITHM = "HS256";
    private static final String TYPE = "JWT";

    private String algorithm = "";
    private String keyId = "";
    private boolean unsupported;

    private TokenHeader() {}

    /** Returns the first part of every token that we sign with this key. */
    static String encode(String keyId) {
        return Base64Url.encode(JsonObjects.write(fields -> {
            fields.writeStringField("alg", ALGORITHM);
            fields.writeStringField("typ", TYPE);
            fields.writeStringField("kid", keyId);
        }));
    }

    /** Checks the header and returns its key id, which is empty if it has none. */
    static String keyId(byte[] json) throws TokenRefusedException {
        TokenHeader header = new TokenHeader();
        JsonObjects.read(json, header::read);
        if (!header.algorithm.equals(ALGORITHM)) {
            throw new TokenRefusedException(Reason.UNSUPPORTED_ALGORITHM, "is not signed with " + ALGORITHM);
        }
        if (header.unsupported) {
            throw new TokenRefusedException(
                    Reason.UNSUPPORTED_HEADER, "has more in its header than alg, kid and a typ of " + TYPE);
        }
        return header.keyId;
    }

    private void read(String name, JsonParser value) throws IOException {
        String text = value.hasToken(JsonToken.VALUE_STRING) ? value.getText() : "";
        switch (name) {
            case "alg" -> algorithm = text;
            case "kid" -> keyId = text;
            case "typ" -> unsupported |= !text.equalsIgnoreCase(TYPE);
            default -> unsupported = true;
        }
    }
}
