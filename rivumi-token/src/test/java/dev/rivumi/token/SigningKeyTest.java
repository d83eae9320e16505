package dev.rivumi.token;

import static dev.rivumi.token.Tokens.mac;
import static dev.rivumi.token.Tokens.mint;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SigningKeyTest {
    private final byte[] secret = Tokens.SECRET.getBytes(UTF_8);

    @Test
    void aSecretOfFewerThan32BytesIsRefused() {
        byte[] tooShort = Arrays.copyOf(secret, 31);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> SigningKey.of("k1", tooShort))
                .withMessageContaining("at least 32 bytes")
                .withMessageNotContaining("thirty");
        assertThatIllegalArgumentException().isThrownBy(() -> SigningKey.derive("k1", tooShort));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a/b", "k\n", Tokens.SECRET})
    void anOddIdIsRefusedWithoutBeingQuoted(String id) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SigningKey.of(id, secret))
                .withMessageNotContaining("thirty");
    }

    @Test
    void theCallerMayWipeItsSecret() {
        SigningKey key = SigningKey.of("k1", secret);
        Arrays.fill(secret, (byte) 0);

        assertThat(mint(key)).isEqualTo(mint(Tokens.KEY));
    }

    /** Hosts on different releases must go on deriving the same keys. */
    @ParameterizedTest
    @ValueSource(strings = {"k1", "2027-01"})
    void derivationIsTheDocumentedHkdf(String id) {
        byte[] extracted = mac(new byte[32], secret);
        byte[] expanded = mac(extracted, ("rivumi-token/HS256/" + id + "\1").getBytes(UTF_8));

        assertThat(mint(SigningKey.derive(id, secret))).isEqualTo(mint(SigningKey.of(id, expanded)));
    }

    @Test
    void generatedKeysDiffer() {
        assertThat(mint(SigningKey.generate("k1"))).isNotEqualTo(mint(SigningKey.generate("k1")));
    }
}
