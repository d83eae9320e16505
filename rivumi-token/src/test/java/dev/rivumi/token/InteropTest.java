package dev.rivumi.token;

import static dev.rivumi.token.Tokens.NOW;
import static dev.rivumi.token.Tokens.VERIFIER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.jsonwebtoken.Claims;
import io.jsonwebtoken.Jws;
import io.jsonwebtoken.Jwts;
import io.jsonwebtoken.security.Keys;
import java.util.Date;
import javax.crypto.SecretKey;
import org.junit.jupiter.api.Test;

class InteropTest {
    private static final SecretKey SECRET = Keys.hmacShaKeyFor(Tokens.SECRET.getBytes(UTF_8));
    private static final String MODEL = "org/模型 \"🌍\"";
    private static final Date ISSUED = Date.from(NOW);
    private static final Date EXPIRES = Date.from(NOW.plus(Tokens.MINUTE));
    private static final RunClaims CLAIMS = RunClaims.builder()
            .audience("gateway")
            .runId("run-1")
            .attempt(2)
            .model(MODEL)
            .build();
    private static final String OURS =
            Tokens.signerAt(NOW, Tokens.KEY).build().sign(CLAIMS, Tokens.MINUTE).reveal();
    private static final JWTClaimsSet NIMBUS_CLAIMS = new JWTClaimsSet.Builder()
            .audience("gateway")
            .subject("run-1")
            .claim("attempt", 2L)
            .claim("model", MODEL)
            .issueTime(ISSUED)
            .expirationTime(EXPIRES)
            .build();

    @Test
    void nimbusVerifiesOurs() throws Exception {
        SignedJWT jwt = SignedJWT.parse(OURS);

        assertThat(jwt.verify(new MACVerifier(SECRET))).isTrue();
        assertThat(jwt.getHeader().getKeyID()).isEqualTo("k1");
        assertThat(jwt.getJWTClaimsSet()).isEqualTo(NIMBUS_CLAIMS);
    }

    @Test
    void weVerifyNimbus() throws Exception {
        SignedJWT jwt = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.HS256).keyID("k1").build(), NIMBUS_CLAIMS);
        jwt.sign(new MACSigner(SECRET));

        assertThat(VERIFIER.verify(jwt.serialize()).claims()).isEqualTo(CLAIMS);
    }

    @Test
    void jjwtVerifiesOurs() {
        Jws<Claims> jwt = Jwts.parser()
                .verifyWith(SECRET)
                .clock(() -> ISSUED)
                .requireAudience("gateway")
                .requireSubject("run-1")
                .requireIssuedAt(ISSUED)
                .requireExpiration(EXPIRES)
                .build()
                .parseSignedClaims(OURS);

        assertThat(jwt.getHeader().getKeyId()).isEqualTo("k1");
        assertThat(jwt.getPayload()).containsEntry("attempt", 2).containsEntry("model", MODEL);
    }

    @Test
    void weVerifyJjwt() throws TokenRefusedException {
        String theirs = Jwts.builder()
                .header()
                .keyId("k1")
                .and()
                .audience()
                .add("gateway")
                .and()
                .id("a claim that we do not use")
                .subject("run-1")
                .claim("attempt", 2)
                .claim("model", MODEL)
                .issuedAt(ISSUED)
                .notBefore(ISSUED)
                .expiration(EXPIRES)
                .signWith(SECRET, Jwts.SIG.HS256)
                .compact();

        assertThat(VERIFIER.verify(theirs).claims()).isEqualTo(CLAIMS);
    }
}
