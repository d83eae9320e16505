package dev.rivumi.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.token.TokenRefusedException.Reason;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A key, a time, and a way to sign any bytes that does not go through the signer. */
final class Tokens {
    static final String SECRET = "thirty-two bytes of test secret!";
    static final SigningKey KEY = SigningKey.of("k1", SECRET.getBytes(UTF_8));
    static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);
    static final Duration MINUTE = Duration.ofMinutes(1);
    static final RunClaims CLAIMS = RunClaims.builder()
            .audience("gateway")
            .runId("run-1")
            .attempt(2)
            .model("m")
            .build();
    static final String HEADER = "{'alg':'HS256','typ':'JWT','kid':'k1'}";
    static final String PAYLOAD =
            "{'aud':'gateway','sub':'run-1','attempt':2,'model':'m','iat':1800000000,'exp':1800000060}";
    static final TokenVerifier VERIFIER = verifierAt(NOW).build();

    private Tokens() {}

    static TokenVerifier.Builder verifierAt(Instant time) {
        return TokenVerifier.builder("gateway").key(KEY).clock(Clock.fixed(time, ZoneOffset.UTC));
    }

    static TokenSigner.Builder signerAt(Instant time, SigningKey key) {
        return TokenSigner.builder(key).clock(Clock.fixed(time, ZoneOffset.UTC));
    }

    static String mint(SigningKey key) {
        return signerAt(NOW, key).build().sign(CLAIMS, MINUTE).reveal();
    }

    /** Takes JSON with apostrophes for quotes. */
    static String forge(String header, String payload) {
        return sign(part(header) + "." + part(payload));
    }

    static String part(String json) {
        return encode(json.replace('\'', '"').getBytes(UTF_8));
    }

    static String sign(String signed) {
        return signed + "." + encode(mac(SECRET.getBytes(UTF_8), signed.getBytes(UTF_8)));
    }

    static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    static byte[] mac(byte[] key, byte[] message) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac.doFinal(message);
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns why the token is refused, or null if it is accepted. */
    static Reason refusal(TokenVerifier verifier, String token) {
        try {
            verifier.verify(token);
            return null;
        } catch (TokenRefusedException e) {
            return e.reason();
        }
    }
}
