package dev.rivumi.examples.token;

import dev.rivumi.token.RunClaims;
import dev.rivumi.token.RunToken;
import dev.rivumi.token.SigningKey;
import dev.rivumi.token.TokenRefusedException;
import dev.rivumi.token.TokenSigner;
import dev.rivumi.token.TokenVerifier;
import java.time.Duration;

/** Hands a job a ten-minute pass to one model, and checks it when the job calls. */
public final class ModelPasses {
    private final TokenSigner signer;
    private final TokenVerifier verifier;

    /** Takes at least 32 random bytes, the same on every host. */
    public ModelPasses(byte[] masterSecret) {
        // snippet keys
        SigningKey previous = SigningKey.derive("k1", masterSecret);
        SigningKey current = SigningKey.derive("k2", masterSecret);
        signer = TokenSigner.builder(current).build();
        verifier =
                TokenVerifier.builder("model-proxy").key(current).key(previous).build();
        // end snippet
    }

    /** Returns the text to give the job. */
    public String issue(String runId, String model) {
        // snippet sign
        RunClaims claims = RunClaims.builder()
                .audience("model-proxy")
                .runId(runId)
                .model(model)
                .build();
        RunToken token = signer.sign(claims, Duration.ofMinutes(10));
        return token.reveal();
        // end snippet
    }

    /** Returns the decision on one call. */
    public String admit(String bearerToken) {
        // snippet verify
        try {
            RunClaims granted = verifier.verify(bearerToken).claims();
            return granted.runId() + " may call " + granted.model();
        } catch (TokenRefusedException e) {
            return "refused: " + e.reason();
        }
        // end snippet
    }
}
