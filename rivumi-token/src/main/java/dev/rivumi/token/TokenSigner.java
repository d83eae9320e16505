package dev.rivumi.token;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.Provider;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Mints tokens with one key. Immutable, and safe for many threads. */
public final class TokenSigner {
    private final String keyId;
    private final String header;
    private final Hmac hmac;
    private final Clock clock;

    private TokenSigner(Builder builder) {
        keyId = builder.key.id();
        header = TokenHeader.encode(keyId);
        hmac = builder.key.hmac(builder.provider);
        clock = builder.clock;
    }

    /** Returns a builder of a signer that signs with this key. */
    public static Builder builder(SigningKey key) {
        return new Builder(key);
    }

    /**
     * Mints a token that works from now for {@code lifetime}. A JWT counts whole seconds, so the expiry is rounded up.
     *
     * @throws IllegalArgumentException if the lifetime is not positive, or the claims are too long for a token
     */
    public RunToken sign(RunClaims claims, Duration lifetime) {
        Instant now = clock.instant();
        if (lifetime.isNegative()
                || lifetime.isZero()
                || lifetime.toSeconds() >= TokenPayload.LATEST_TIME - now.getEpochSecond() - 1) {
            throw new IllegalArgumentException(
                    "A token's lifetime must be positive and end before the year 10000, but is " + lifetime);
        }
        Instant end = now.plus(lifetime);
        long expiresAt = end.getEpochSecond() + (end.getNano() == 0 ? 0 : 1);
        String signed = header + '.' + TokenPayload.encode(claims, now.getEpochSecond(), expiresAt);
        String text = signed + '.' + Base64Url.encode(hmac.of(signed.getBytes(US_ASCII), signed.length()));
        if (text.length() > TokenVerifier.MAX_TOKEN_LENGTH) {
            throw new IllegalArgumentException("The token would have " + text.length() + " characters, and at most "
                    + TokenVerifier.MAX_TOKEN_LENGTH + " are accepted. Shorten the audience, run id or model.");
        }
        return new RunToken(text, Instant.ofEpochSecond(expiresAt));
    }

    @Override
    public String toString() {
        return "TokenSigner[keyId=" + keyId + "]";
    }

    /** Collects a signer's settings. */
    public static final class Builder {
        private final SigningKey key;
        private Clock clock = Clock.systemUTC();
        private @Nullable Provider provider;

        private Builder(SigningKey key) {
            this.key = Objects.requireNonNull(key, "key");
        }

        /** Sets the source of issue times; the system's clock by default. */
        public Builder clock(Clock clock) {
            this.clock = Objects.requireNonNull(clock, "clock");
            return this;
        }

        /** Sets the JCA provider that computes the MAC, such as a FIPS one; by default the JVM chooses. */
        public Builder provider(Provider provider) {
            this.provider = Objects.requireNonNull(provider, "provider");
            return this;
        }

        /**
         * Returns the signer.
         *
         * @throws IllegalStateException if the provider cannot compute HMAC-SHA256 with the key
         */
        public TokenSigner build() {
            return new TokenSigner(this);
        }
    }
}
