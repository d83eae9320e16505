package dev.rivumi.token;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.rivumi.token.TokenRefusedException.Reason;
import java.io.IOException;

/** A token's claims as JSON. Times are seconds since the epoch. */
final class TokenPayload {
    /** The last second of the year 9999. It keeps arithmetic on times far from overflow. */
    static final long LATEST_TIME = 253_402_300_799L;

    private static final long ABSENT = -1;

    private String audience = "";
    private String runId = "";
    private String model = "";
    private long attempt = ABSENT;
    private long issuedAt = ABSENT;
    private long expiresAt = ABSENT;
    private long notBefore = ABSENT;

    private TokenPayload() {}

    static String encode(RunClaims claims, long issuedAt, long expiresAt) {
        return Base64Url.encode(JsonObjects.write(fields -> {
            fields.writeStringField("aud", claims.audience());
            fields.writeStringField("sub", claims.runId());
            fields.writeNumberField("attempt", claims.attempt());
            fields.writeStringField("model", claims.model());
            fields.writeNumberField("iat", issuedAt);
            fields.writeNumberField("exp", expiresAt);
        }));
    }

    static TokenPayload parse(byte[] json) throws TokenRefusedException {
        TokenPayload payload = new TokenPayload();
        JsonObjects.read(json, payload::read);
        payload.checkComplete();
        return payload;
    }

    RunClaims claims() {
        return new RunClaims(audience, runId, (int) attempt, model);
    }

    long validFrom() {
        return Math.max(issuedAt, notBefore);
    }

    long expiresAt() {
        return expiresAt;
    }

    private void read(String name, JsonParser value) throws IOException, TokenRefusedException {
        switch (name) {
            case "aud" -> audience = value.isExpectedStartArrayToken() ? onlyAudience(value) : text(name, value);
            case "sub" -> runId = text(name, value);
            case "model" -> model = text(name, value);
            case "attempt" -> attempt = number(name, value, Integer.MAX_VALUE);
            case "iat" -> issuedAt = number(name, value, LATEST_TIME);
            case "exp" -> expiresAt = number(name, value, LATEST_TIME);
            case "nbf" -> notBefore = number(name, value, LATEST_TIME);
            default -> {
                // RFC 7519 has unknown claims ignored.
            }
        }
    }

    private void checkComplete() throws TokenRefusedException {
        require("aud", !audience.isEmpty());
        require("sub", !runId.isEmpty());
        require("attempt", attempt != ABSENT);
        require("model", !model.isEmpty());
        require("iat", issuedAt != ABSENT);
        require("exp", expiresAt != ABSENT);
        if (expiresAt <= issuedAt) {
            throw invalid("exp", "later than \"iat\"");
        }
    }

    private static String onlyAudience(JsonParser array) throws IOException, TokenRefusedException {
        array.nextToken();
        String audience = text("aud", array);
        if (array.nextToken() != JsonToken.END_ARRAY) {
            throw new TokenRefusedException(Reason.WRONG_AUDIENCE, "has more than one audience");
        }
        return audience;
    }

    private static String text(String name, JsonParser value) throws IOException, TokenRefusedException {
        if (!value.hasToken(JsonToken.VALUE_STRING) || value.getText().isEmpty()) {
            throw invalid(name, "text of at least one character");
        }
        return value.getText();
    }

    private static long number(String name, JsonParser value, long most) throws IOException, TokenRefusedException {
        if (!value.hasToken(JsonToken.VALUE_NUMBER_INT)
                || value.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                || value.getLongValue() < 0
                || value.getLongValue() > most) {
            throw invalid(name, "a whole number from 0 to " + most);
        }
        return value.getLongValue();
    }

    private static void require(String name, boolean present) throws TokenRefusedException {
        if (!present) {
            throw new TokenRefusedException(Reason.MISSING_CLAIM, "lacks the claim \"" + name + "\"");
        }
    }

    private static TokenRefusedException invalid(String name, String expected) {
        return new TokenRefusedException(Reason.INVALID_CLAIM, "has a claim \"" + name + "\" that is not " + expected);
    }
}
