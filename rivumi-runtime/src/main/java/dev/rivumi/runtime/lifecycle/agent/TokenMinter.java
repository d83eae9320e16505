package dev.rivumi.runtime.lifecycle.agent;

import dev.rivumi.runtime.resume.LiveTokens;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.token.RunClaims;
import dev.rivumi.token.RunToken;
import dev.rivumi.token.SigningKey;
import dev.rivumi.token.TokenSigner;
import dev.rivumi.token.TokenVerifier;
import java.time.Duration;

/** Mints the tokens of one store's runs. The store is their audience, so they are worthless to another application. */
public final class TokenMinter {
    /** Tokens count in whole seconds, and hosts' clocks differ. The store ends a capability exactly. */
    private static final Duration SLACK = Duration.ofSeconds(2);

    private final SigningKey key;
    private final String audience;
    private final TokenSigner signer;

    public TokenMinter(SigningKey key, String storeId) {
        this.key = key;
        audience = "rivumi:" + storeId;
        signer = TokenSigner.builder(key).build();
    }

    /** Pauses and reviews put off an agent's end. Only the host that still runs it takes its token beyond the expiry. */
    public TokenVerifier verifier(LiveTokens live) {
        return TokenVerifier.builder(audience)
                .key(key)
                .clockSkew(SLACK)
                .acceptExpiredWhile(claims -> live.has(claims.runId(), claims.attempt()))
                .build();
    }

    RunToken mint(Claim claim, String model, Duration lifetime) {
        RunClaims claims = RunClaims.builder()
                .audience(audience)
                .runId(claim.runId())
                .attempt(claim.attempt())
                .model(model)
                .build();
        return signer.sign(claims, lifetime);
    }
}
