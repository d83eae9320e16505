package dev.rivumi.token;

import java.time.Instant;

/**
 * Proof that a token's signature, audience and lifetime were checked: only {@link TokenVerifier} can make one. It does
 * not hold the token's text, and says nothing about revocation. Immutable.
 */
public final class VerifiedToken {

    private final RunClaims claims;

    private final Instant expiresAt;

    VerifiedToken(RunClaims claims, Instant expiresAt) {

        this.claims = claims;

        this.expiresAt = expiresAt;
    }

    /** Returns what the token grants. */
    public RunClaims claims() {
        return claims;
    }

    /** Returns the first instant at which the token no longer works, not counting clock skew. */
    public Instant expiresAt() {
        return expiresAt;
    }

    @Override
    public String toString() {
        return "VerifiedToken[" + claims + ", expiresAt=" + expiresAt + "]";
    }
}
