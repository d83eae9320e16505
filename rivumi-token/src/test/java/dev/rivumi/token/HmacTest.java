package dev.rivumi.token;

import static dev.rivumi.token.Tokens.CLAIMS;
import static dev.rivumi.token.Tokens.KEY;
import static dev.rivumi.token.Tokens.MINUTE;
import static dev.rivumi.token.Tokens.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Provider;
import java.security.Security;
import java.util.HexFormat;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.jupiter.api.Test;

class HmacTest {
    /** Unlike the JDK's, its MAC cannot be cloned. */
    private static final Provider BOUNCY_CASTLE = new BouncyCastleProvider();

    @Test
    void matchesRfc4231() throws IOException {
        Path file = Path.of(System.getProperty("rivumi.root", ".."), "../shared/data/hmac-rfc4231.json");
        assumeTrue(Files.exists(file), "There is no outside test data at " + file);
        HexFormat hex = HexFormat.of();
        JsonNode vectors = new ObjectMapper().readTree(file.toFile());

        assertThat(vectors).hasSize(7).allSatisfy(vector -> {
            byte[] key = hex.parseHex(vector.get("key_hex").asText());
            byte[] data = hex.parseHex(vector.get("data_hex").asText());
            for (Hmac hmac : new Hmac[] {new Hmac(key, null), new Hmac(key, BOUNCY_CASTLE)}) {
                assertThat(hex.formatHex(hmac.of(data, data.length)))
                        .startsWith(vector.get("hmac_sha256_hex").asText());
            }
        });
    }

    @Test
    void anotherProviderSignsAndVerifiesTheSameTokens() throws TokenRefusedException {
        TokenSigner signer = Tokens.signerAt(NOW, KEY).provider(BOUNCY_CASTLE).build();
        TokenVerifier verifier = Tokens.verifierAt(NOW).provider(BOUNCY_CASTLE).build();

        assertThat(signer.sign(CLAIMS, MINUTE).reveal()).isEqualTo(Tokens.mint(KEY));
        assertThat(verifier.verify(Tokens.mint(KEY)).claims()).isEqualTo(CLAIMS);
    }

    @Test
    void aChosenProviderIsNeverReplacedByAnother() {
        Provider withoutHmac = Security.getProvider("SUN");

        assertThatIllegalStateException()
                .isThrownBy(Tokens.signerAt(NOW, KEY).provider(withoutHmac)::build)
                .withMessageContaining("SUN cannot compute HmacSHA256");
        assertThatIllegalStateException().isThrownBy(Tokens.verifierAt(NOW).provider(withoutHmac)::build);
    }
}
