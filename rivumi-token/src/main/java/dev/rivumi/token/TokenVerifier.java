package dev.rivumi.token;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rivumi.token.TokenRefusedException.Reason;
import java.security.MessageDigest;
import java.security.Provider;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Checks tokens for one audience, against one or more keys. The MAC is always HS256, whatever a token says, and no claim
 * is read until the signature holds. Immutable, and safe for many threads.
 */
public final class TokenVerifier {
    /** The most characters that a token may have. A typical one has 250. */
    static final int MAX_TOKEN_LENGTH = 4096;

    private static final Duration MAX_CLOCK_SKEW = Duration.ofMinutes(5);

    /** A key, and the header that our own signer writes for it. */
    private record Accepted(String id, String header, Hmac hmac) {}

    private final String audience;
    private final List<Accepted> keys;
    private final Clock clock;
    private final Duration clockSkew;
    private final Predicate<RunClaims> outlivesExpiry;

    private TokenVerifier(Builder builder) {
        audience = builder.audience;
        keys = builder.keys.values().stream()
                .map(key -> new Accepted(key.id(), TokenHeader.encode(key.id()), key.hmac(builder.provider)))
                .toList();
        clock = builder.clock;
        clockSkew = builder.clockSkew;
        outlivesExpiry = builder.outlivesExpiry;
    }

    /** Returns a builder of a verifier that accepts only tokens for this audience. */
    public static Builder builder(String audience) {
        return new Builder(audience);
    }

    /**
     * Checks a compact JWT, exactly as given: white space and a {@code Bearer} prefix are the caller's to remove.
     *
     * @throws TokenRefusedException with the first reason found
     */
    public VerifiedToken verify(String token) throws TokenRefusedException {
        if (token.length() > MAX_TOKEN_LENGTH) {
            throw new TokenRefusedException(Reason.TOO_LARGE, "has more than " + MAX_TOKEN_LENGTH + " characters");
        }
        int headerEnd = token.indexOf('.');
        int payloadEnd = token.indexOf('.', headerEnd + 1);
        if (payloadEnd < 0 || token.indexOf('.', payloadEnd + 1) >= 0) {
            throw new TokenRefusedException(Reason.MALFORMED, "is not three parts joined by dots");
        }
        // Characters beyond Latin-1 become '?', which base64url refuses; but a surrogate pair becomes only one.
        byte[] text = token.getBytes(ISO_8859_1);
        if (text.length != token.length()) {
            throw Base64Url.notCanonical();
        }
        Accepted key = findKey(token, text, headerEnd);
        byte[] payload = Base64Url.decode(text, headerEnd + 1, payloadEnd);
        byte[] signature = Base64Url.decode(text, payloadEnd + 1, text.length);
        if (!MessageDigest.isEqual(key.hmac().of(text, payloadEnd), signature)) {
            throw new TokenRefusedException(Reason.BAD_SIGNATURE, "has a wrong signature");
        }
        return checkClaims(TokenPayload.parse(payload));
    }

    private Accepted findKey(String token, byte[] text, int headerEnd) throws TokenRefusedException {
        // A header that we would have written ourselves needs no parsing.
        String header = token.substring(0, headerEnd);
        for (Accepted key : keys) {
            if (key.header().equals(header)) {
                return key;
            }
        }
        String id = TokenHeader.keyId(Base64Url.decode(text, 0, headerEnd));
        for (Accepted key : keys) {
            if (key.id().equals(id)) {
                return key;
            }
        }
        throw new TokenRefusedException(Reason.UNKNOWN_KEY, "does not name a key that is accepted here");
    }

    private VerifiedToken checkClaims(TokenPayload payload) throws TokenRefusedException {
        RunClaims claims = payload.claims();
        if (!claims.audience().equals(audience)) {
            throw new TokenRefusedException(Reason.WRONG_AUDIENCE, "is for another audience");
        }
        Instant now = clock.instant();
        if (now.minus(clockSkew).getEpochSecond() >= payload.expiresAt() && !outlivesExpiry.test(claims)) {
            throw new TokenRefusedException(Reason.EXPIRED, "has expired");
        }
        if (now.plus(clockSkew).getEpochSecond() < payload.validFrom()) {
            throw new TokenRefusedException(Reason.NOT_YET_VALID, "is not valid yet; the hosts' clocks may differ");
        }
        return new VerifiedToken(claims, Instant.ofEpochSecond(payload.expiresAt()));
    }

    @Override
    public String toString() {
        return "TokenVerifier[audience=" + audience + ", keyIds="
                + keys.stream().map(Accepted::id).toList() + "]";
    }

    /** Collects a verifier's settings. */
    public static final class Builder {
        private final String audience;
        private final Map<String, SigningKey> keys = new LinkedHashMap<>();
        private Clock clock = Clock.systemUTC();
        private Duration clockSkew = Duration.ZERO;
        private Predicate<RunClaims> outlivesExpiry = claims -> false;
        private @Nullable Provider provider;

        private Builder(String audience) {
            this.audience = RunClaims.required("audience", audience);
        }

        /** Accepts tokens signed with this key too. During a rotation, add both the old key and the new. */
        public Builder key(SigningKey key) {
            if (keys.putIfAbsent(key.id(), key) != null) {
                throw new IllegalArgumentException("Two keys have the id " + key.id() + ". Give each its own.");
            }
            return this;
        }

        /** Sets the source of the current time; the system's clock by default. */
        public Builder clock(Clock clock) {
            this.clock = Objects.requireNonNull(clock, "clock");
            return this;
        }

        /** Sets how far the signer's clock may differ from this one: zero by default, and at most five minutes. */
        public Builder clockSkew(Duration skew) {
            if (skew.isNegative() || skew.compareTo(MAX_CLOCK_SKEW) > 0) {
                throw new IllegalArgumentException("The clock skew must be from zero to five minutes, but is " + skew);
            }
            this.clockSkew = skew;
            return this;
        }

        /**
         * Accepts an expired token for as long as the test holds, which is for a signer that knows the run to have been
         * given more time. The test sees only tokens whose signature and audience are right. By default none is accepted.
         */
        public Builder acceptExpiredWhile(Predicate<RunClaims> isStillRunning) {
            this.outlivesExpiry = Objects.requireNonNull(isStillRunning, "isStillRunning");
            return this;
        }

        /** Sets the JCA provider that computes the MAC, such as a FIPS one; by default the JVM chooses. */
        public Builder provider(Provider provider) {
            this.provider = Objects.requireNonNull(provider, "provider");
            return this;
        }

        /**
         * Returns the verifier.
         *
         * @throws IllegalStateException if it has no key, or the provider cannot compute HMAC-SHA256 with one
         */
        public TokenVerifier build() {
            if (keys.isEmpty()) {
                throw new IllegalStateException("A verifier needs at least one key.");
            }
            return new TokenVerifier(this);
        }
    }
}
