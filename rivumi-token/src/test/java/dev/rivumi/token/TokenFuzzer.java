package dev.rivumi.token;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Arrays;

/** No edit of a token is accepted; and whatever a key holder signs is refused with a reason, or read as JSON says. */
public final class TokenFuzzer {
    private static final String GOOD = Tokens.mint(Tokens.KEY);
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private TokenFuzzer() {}

    /** The input is tried as an edit of a good token, and as a header, LF and payload to sign. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length < 2) {
            return;
        }
        int from = (input[0] & 0xFF) % GOOD.length();
        int to = Math.min(GOOD.length(), from + (input[1] & 0xFF));
        String edited = GOOD.substring(0, from) + new String(input, 2, input.length - 2, UTF_8) + GOOD.substring(to);
        check(Tokens.refusal(Tokens.VERIFIER, edited) != null || edited.equals(GOOD), edited);

        int split = new String(input, ISO_8859_1).indexOf('\n');
        if (split >= 0) {
            checkSigned(Arrays.copyOf(input, split), Arrays.copyOfRange(input, split + 1, input.length));
        }
    }

    private static void checkSigned(byte[] header, byte[] payload) throws IOException {
        String token = Tokens.sign(Tokens.encode(header) + "." + Tokens.encode(payload));
        RunClaims claims;
        try {
            claims = Tokens.VERIFIER.verify(token).claims();
        } catch (TokenRefusedException e) {
            return;
        }
        JsonNode json = JSON.readTree(new String(payload, UTF_8));
        long now = Tokens.NOW.getEpochSecond();
        check(JSON.readTree(new String(header, UTF_8)).get("alg").asText().equals("HS256"), token);
        check(json.get("aud").toString().matches("\\[?\"gateway\"]?"), token);
        check(json.get("sub").asText().equals(claims.runId()), token);
        check(json.get("model").asText().equals(claims.model()), token);
        check(json.get("attempt").asLong() == claims.attempt(), token);
        check(json.get("iat").asLong() <= now && now < json.get("exp").asLong(), token);
    }

    private static void check(boolean holds, String token) {
        if (!holds) {
            throw new AssertionError("Wrongly accepted or misread: " + token);
        }
    }
}
