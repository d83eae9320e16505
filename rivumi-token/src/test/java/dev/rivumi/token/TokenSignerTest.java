package dev.rivumi.token;

import static dev.rivumi.token.Tokens.CLAIMS;
import static dev.rivumi.token.Tokens.KEY;
import static dev.rivumi.token.Tokens.MINUTE;
import static dev.rivumi.token.Tokens.NOW;
import static dev.rivumi.token.Tokens.VERIFIER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokenSignerTest {
    private final TokenSigner signer = Tokens.signerAt(NOW, KEY).build();

    @Test
    void writesTheDocumentedFormat() {
        assertThat(signer.sign(CLAIMS, MINUTE).reveal()).isEqualTo(Tokens.forge(Tokens.HEADER, Tokens.PAYLOAD));
    }

    @Test
    void aTokenNeverEndsBeforeItsLifetime() throws TokenRefusedException {
        RunToken token = Tokens.signerAt(NOW.plusMillis(1), KEY).build().sign(CLAIMS, MINUTE);

        assertThat(token.expiresAt())
                .isEqualTo(NOW.plusSeconds(61))
                .isEqualTo(VERIFIER.verify(token.reveal()).expiresAt());
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 0, 300_000_000_000L, Long.MAX_VALUE})
    void anImpossibleLifetimeIsRefused(long seconds) {
        assertThatIllegalArgumentException().isThrownBy(() -> signer.sign(CLAIMS, Duration.ofSeconds(seconds)));
    }

    @Test
    void mintsNothingThatTheVerifierWouldRefuse() {
        RunClaims.Builder claims = RunClaims.builder().audience("gateway").runId("r");

        assertThatIllegalArgumentException().isThrownBy(claims::build).withMessageContaining("model");
        assertThatIllegalArgumentException().isThrownBy(() -> claims.attempt(-1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> signer.sign(claims.model("m".repeat(4000)).build(), MINUTE))
                .withMessageContaining("4096")
                .withMessageNotContaining("eyJ");
    }

    @Test
    void noSummaryShowsASecretOrAToken() throws TokenRefusedException {
        RunToken token = signer.sign(CLAIMS, MINUTE);

        assertThat(List.of(KEY, signer, VERIFIER, token, VERIFIER.verify(token.reveal())))
                .map(Object::toString)
                .containsExactly(
                        "SigningKey[k1]",
                        "TokenSigner[keyId=k1]",
                        "TokenVerifier[audience=gateway, keyIds=[k1]]",
                        "RunToken[expiresAt=2027-01-15T08:01:00Z]",
                        "VerifiedToken[RunClaims[audience=gateway, runId=run-1, attempt=2, model=m],"
                                + " expiresAt=2027-01-15T08:01:00Z]");
    }
}
