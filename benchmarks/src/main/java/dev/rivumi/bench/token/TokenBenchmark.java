package dev.rivumi.bench.token;

import com.auth0.jwt.JWT;
import com.auth0.jwt.JWTVerifier;
import com.auth0.jwt.algorithms.Algorithm;
import com.auth0.jwt.interfaces.DecodedJWT;
import dev.rivumi.bench.Jmh;
import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.token.RunClaims;
import dev.rivumi.token.SigningKey;
import dev.rivumi.token.TokenRefusedException;
import dev.rivumi.token.TokenSigner;
import dev.rivumi.token.TokenVerifier;
import dev.rivumi.token.VerifiedToken;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.UUID;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.runner.RunnerException;

/** Both verifiers, built once, check one token's signature, audience and times. Neither remembers a token. */
@State(Scope.Benchmark)
public class TokenBenchmark {
    private static final String AUDIENCE = "rivumi-gateway";

    private final TokenVerifier ours;
    private final JWTVerifier theirs;
    private final String token;

    public TokenBenchmark() {
        byte[] secret = new byte[32];
        new SecureRandom().nextBytes(secret);
        SigningKey key = SigningKey.of("k1", secret);
        RunClaims claims = RunClaims.builder()
                .audience(AUDIENCE)
                .runId(UUID.randomUUID().toString())
                .model("model-name")
                .build();
        token = TokenSigner.builder(key)
                .build()
                .sign(claims, Duration.ofHours(1))
                .reveal();
        ours = TokenVerifier.builder(AUDIENCE).key(key).build();
        theirs = JWT.require(Algorithm.HMAC256(secret)).withAudience(AUDIENCE).build();
    }

    public static void main(String[] args) throws RunnerException {
        Jmh results = Jmh.run(TokenBenchmark.class);
        Report.rate(
                "Token verification",
                results.perSecond("rivumi") / 1000,
                "auth0 java-jwt",
                results.perSecond("auth0") / 1000,
                "thousand/s",
                Target.atLeast(2));
    }

    @Benchmark
    public VerifiedToken rivumi() throws TokenRefusedException {
        return ours.verify(token);
    }

    @Benchmark
    public DecodedJWT auth0() {
        return theirs.verify(token);
    }
}
