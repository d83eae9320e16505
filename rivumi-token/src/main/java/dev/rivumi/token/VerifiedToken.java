package dev.rivumi.token;

import java.time.Instant;

/**
 * Proof that a token's signature, audience and lifetime were checked: only {@link TokenVerifier} can make one. It does
 * not hold the token's text, and says nothing about revocation. Immutable.
 */
public final class VerifiedToken {
    private final String keyId;
    private final RunClaims claims;
    private final Instant issuedAt;
    private final Instant expiresAt;

    VerifiedToken(String keyId, RunClaims claims, Instant issuedAt, Instant expiresAt) {
        this.keyId = keyId;
        this.claims = claims;
        this.issuedAt = issuedAt;
        this.expiresAt = expiresAt;
    }

    /** Returns the id of the key that signed the token. */
    public String keyId() {
        return keyId;
    }

    /** Returns what the token grants. */
    public RunClaims claims() {
        return claims;
    }

    /** Returns when the token was minted. */
    public Instant issuedAt() {
        return issuedAt;
    }

    /** Returns the first instant at which the token no longer works, not counting clock skew. */
    public Instant expiresAt() {
        return expiresAt;
    }

    @Override
    public String toString() {
        return "VerifiedToken[keyId=" + keyId + ", " + claims + ", expiresAt=" + expiresAt + "]";
    }
}
