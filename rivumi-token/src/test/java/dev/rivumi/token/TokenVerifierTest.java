package dev.rivumi.token;

import static dev.rivumi.token.Tokens.CLAIMS;
import static dev.rivumi.token.Tokens.HEADER;
import static dev.rivumi.token.Tokens.KEY;
import static dev.rivumi.token.Tokens.MINUTE;
import static dev.rivumi.token.Tokens.NOW;
import static dev.rivumi.token.Tokens.PAYLOAD;
import static dev.rivumi.token.Tokens.VERIFIER;
import static dev.rivumi.token.Tokens.forge;
import static dev.rivumi.token.Tokens.mint;
import static dev.rivumi.token.Tokens.part;
import static dev.rivumi.token.Tokens.refusal;
import static dev.rivumi.token.Tokens.verifierAt;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.rivumi.token.TokenRefusedException.Reason;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokenVerifierTest {
    private static final String GOOD = forge(HEADER, PAYLOAD);
    private static final String UNSIGNED = GOOD.substring(0, GOOD.lastIndexOf('.') + 1);
    private static final String ALL_BUT_LAST = GOOD.substring(0, GOOD.length() - 1);

    static Stream<Arguments> refusals() {
        return Stream.of(
                arguments(Reason.TOO_LARGE, payload("'m'", "'" + "canary".repeat(1000) + "'")),
                arguments(Reason.MALFORMED, ""),
                arguments(Reason.MALFORMED, "canary.canary"),
                arguments(Reason.MALFORMED, ".."),
                arguments(Reason.MALFORMED, GOOD + "."),
                arguments(Reason.MALFORMED, forge("canary", PAYLOAD)),
                arguments(Reason.MALFORMED, forge(HEADER, "[]")),
                arguments(Reason.MALFORMED, forge(HEADER, PAYLOAD + "{}")),
                arguments(Reason.MALFORMED, payload("'m'", "canary")),
                arguments(Reason.MALFORMED, header("}", ",'x':" + "[".repeat(2000))),
                arguments(Reason.MALFORMED, Tokens.sign(part(HEADER) + "." + Tokens.encode("{}".getBytes(UTF_16BE)))),
                arguments(Reason.BAD_ENCODING, GOOD + "="),
                arguments(Reason.BAD_ENCODING, GOOD + "\n"),
                arguments(Reason.BAD_ENCODING, "Bearer " + GOOD),
                arguments(Reason.BAD_ENCODING, "🌍🌍" + GOOD),
                arguments(Reason.BAD_ENCODING, ALL_BUT_LAST + (char) (GOOD.charAt(GOOD.length() - 1) + 1)),
                arguments(Reason.BAD_ENCODING, ALL_BUT_LAST + (char) (GOOD.charAt(GOOD.length() - 1) + 0x100)),
                arguments(Reason.BAD_ENCODING, Tokens.sign(part(HEADER) + "=." + part(PAYLOAD))),
                arguments(Reason.BAD_ENCODING, Tokens.sign(part(HEADER) + ".e3+/")),
                arguments(Reason.BAD_ENCODING, Tokens.sign(part(HEADER) + ".e30gIB")),
                arguments(Reason.UNSUPPORTED_ALGORITHM, part("{'alg':'none','kid':'k1'}") + "." + part(PAYLOAD) + "."),
                arguments(Reason.UNSUPPORTED_ALGORITHM, header("HS256", "HS512")),
                arguments(Reason.UNSUPPORTED_ALGORITHM, header("HS256", "RS256")),
                arguments(Reason.UNSUPPORTED_ALGORITHM, header("HS256", "hs256")),
                arguments(Reason.UNSUPPORTED_ALGORITHM, header("'alg':'HS256',", "")),
                arguments(Reason.UNSUPPORTED_HEADER, header("}", ",'crit':['canary']}")),
                arguments(Reason.UNSUPPORTED_HEADER, header("}", ",'jwk':{'kty':'oct','k':'canary'}}")),
                arguments(Reason.UNSUPPORTED_HEADER, header("JWT", "canary")),
                arguments(Reason.UNKNOWN_KEY, header("k1", "canary")),
                arguments(Reason.UNKNOWN_KEY, header(",'kid':'k1'", "")),
                arguments(Reason.BAD_SIGNATURE, mint(SigningKey.generate("k1"))),
                arguments(Reason.BAD_SIGNATURE, UNSIGNED),
                arguments(Reason.BAD_SIGNATURE, GOOD.substring(0, GOOD.length() - 3)),
                arguments(Reason.BAD_SIGNATURE, GOOD + "A"),
                arguments(Reason.BAD_SIGNATURE, GOOD.replace(part(PAYLOAD), part("not even read"))),
                arguments(Reason.DUPLICATE_CLAIM, header("{", "{'alg':'none',")),
                arguments(Reason.DUPLICATE_CLAIM, payload("}", ",'m\\u006fdel':'canary'}")),
                arguments(Reason.DUPLICATE_CLAIM, payload("}", ",'canary':1,'canary':1}")),
                arguments(Reason.INVALID_CLAIM, payload("'m'", "null")),
                arguments(Reason.INVALID_CLAIM, payload("'run-1'", "''")),
                arguments(Reason.INVALID_CLAIM, payload("'gateway'", "[]")),
                arguments(Reason.INVALID_CLAIM, payload(":2,", ":-1,")),
                arguments(Reason.INVALID_CLAIM, payload(":2,", ":4294967298,")),
                arguments(Reason.INVALID_CLAIM, payload("1800000060", "'canary'")),
                arguments(Reason.INVALID_CLAIM, payload("1800000060", "1e400")),
                arguments(Reason.INVALID_CLAIM, payload("1800000060", "9".repeat(30))),
                arguments(Reason.INVALID_CLAIM, payload("1800000060", "1800000060000")),
                arguments(Reason.INVALID_CLAIM, payload("1800000000", "1800000060")),
                arguments(Reason.WRONG_AUDIENCE, payload("gateway", "canary")),
                arguments(Reason.WRONG_AUDIENCE, payload("'gateway'", "['gateway','canary']")),
                arguments(Reason.NOT_YET_VALID, payload("1800000000", "1800000001")),
                arguments(Reason.NOT_YET_VALID, payload("}", ",'nbf':1800000001}")),
                arguments(Reason.EXPIRED, payload("18000000", "17000000")));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("refusals")
    void eachRefusalHasItsReasonAndQuotesNothing(Reason reason, String token) {
        assertThatThrownBy(() -> VERIFIER.verify(token))
                .isInstanceOfSatisfying(
                        TokenRefusedException.class, e -> assertThat(e.reason()).isEqualTo(reason))
                .hasMessageNotContainingAny("canary", "eyJ", Tokens.SECRET)
                .hasNoCause();
    }

    @ParameterizedTest
    @ValueSource(strings = {"aud", "sub", "attempt", "model", "iat", "exp"})
    void everyClaimIsRequired(String claim) {
        assertThat(refusal(VERIFIER, payload("'" + claim + "'", "'other'"))).isEqualTo(Reason.MISSING_CLAIM);
    }

    /** An overlong "m", an encoded surrogate, a code point past U+10FFFF and a byte that starts nothing. */
    @ParameterizedTest
    @ValueSource(strings = {"\u00C1\u00AD", "\u00ED\u00A0\u0080", "\u00F7\u00BF\u00BF\u00BF", "\u00FF"})
    void aClaimThatIsNotUtf8IsRefused(String bytes) {
        byte[] payload =
                PAYLOAD.replace("'m'", "'" + bytes + "'").replace('\'', '"').getBytes(ISO_8859_1);

        assertThat(refusal(VERIFIER, Tokens.sign(part(HEADER) + "." + Tokens.encode(payload))))
                .isEqualTo(Reason.MALFORMED);
    }

    @Test
    void givesWhatTheTokenSays() throws TokenRefusedException {
        VerifiedToken token = VERIFIER.verify(GOOD);

        assertThat(token.claims()).isEqualTo(CLAIMS);

        assertThat(token.expiresAt()).isEqualTo(NOW.plus(MINUTE));
    }

    @Test
    void claimsInsideUnknownClaimsAreIgnored() throws TokenRefusedException {
        assertThat(VERIFIER.verify(payload("}", ",'x':{'model':'other'}}")).claims())
                .isEqualTo(CLAIMS);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1500, 300_000})
    void worksFromIssueUntilExpiryWidenedByTheSkew(long skewMillis) {
        Duration skew = Duration.ofMillis(skewMillis);
        Instant first = NOW.minus(skew);
        Instant end = NOW.plus(MINUTE).plus(skew);

        assertThat(Stream.of(first.minusNanos(1), first, end.minusNanos(1), end)
                        .map(time -> refusal(verifierAt(time).clockSkew(skew).build(), GOOD)))
                .containsExactly(Reason.NOT_YET_VALID, null, null, Reason.EXPIRED);
    }

    @Test
    void anExpiredTokenIsAcceptedOnlyForTheRunThatIsVouchedForAndExcusesNothingElse() {
        TokenVerifier late = verifierAt(NOW.plus(MINUTE))
                .acceptExpiredWhile(claims -> claims.model().equals("m"))
                .build();

        assertThat(refusal(late, GOOD)).isNull();
        assertThat(refusal(late, payload("'m'", "'other'"))).isEqualTo(Reason.EXPIRED);
        assertThat(refusal(late, payload("gateway", "other"))).isEqualTo(Reason.WRONG_AUDIENCE);
        assertThat(refusal(late, UNSIGNED)).isEqualTo(Reason.BAD_SIGNATURE);
    }

    @Test
    void rotationAcceptsBothKeysAndThenOnlyTheNew() throws TokenRefusedException {
        SigningKey next = SigningKey.generate("k2");
        TokenVerifier during = verifierAt(NOW).key(next).build();

        assertThat(during.verify(mint(KEY)).claims()).isEqualTo(CLAIMS);
        assertThat(during.verify(mint(next)).claims()).isEqualTo(CLAIMS);
        assertThat(refusal(during, header("k1", "k2"))).isEqualTo(Reason.BAD_SIGNATURE);
        assertThat(refusal(TokenVerifier.builder("gateway").key(next).build(), mint(KEY)))
                .isEqualTo(Reason.UNKNOWN_KEY);
    }

    @Test
    void unsafeSettingsAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> verifierAt(NOW).clockSkew(Duration.ofSeconds(301)));
        assertThatIllegalArgumentException().isThrownBy(() -> verifierAt(NOW).clockSkew(Duration.ofSeconds(-1)));
        assertThatIllegalArgumentException().isThrownBy(() -> verifierAt(NOW).key(SigningKey.generate("k1")));
        assertThatIllegalArgumentException().isThrownBy(() -> TokenVerifier.builder(""));
        assertThatIllegalStateException().isThrownBy(TokenVerifier.builder("gateway")::build);
    }

    @Test
    void onlyTheVerifierMakesAVerifiedToken() {
        assertThat(VerifiedToken.class).isFinal();
        assertThat(VerifiedToken.class.getConstructors()).isEmpty();
        assertThat(VerifiedToken.class.getInterfaces()).isEmpty();
        assertThat(VerifiedToken.class.getMethods()).noneMatch(method -> Modifier.isStatic(method.getModifiers()));
    }

    private static String header(String from, String to) {
        return forge(HEADER.replace(from, to), PAYLOAD);
    }

    private static String payload(String from, String to) {
        return forge(HEADER, PAYLOAD.replace(from, to));
    }
}
