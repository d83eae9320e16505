package dev.rivumi.token;

import java.security.Provider;
import java.security.SecureRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A secret that signs and verifies tokens, and the id by which tokens name it. Immutable; the secret cannot be read
 * back. An id is public, and has 1 to 64 letters, digits, dots, hyphens and underscores.
 */
public final class SigningKey {
    private static final int MIN_SECRET_BYTES = 32;
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9._-]{1,64}");

    private final String id;
    private final byte[] secret;

    private SigningKey(String id, byte[] secret) {
        if (!ID.matcher(id).matches()) {
            // Not quoted: a caller may have passed the secret by mistake.
            throw new IllegalArgumentException(
                    "A key id must have 1 to 64 letters, digits, dots, hyphens and underscores.");
        }
        this.id = id;
        this.secret = secret;
    }

    /** Returns a key with a copy of this secret, which must be at least 32 random bytes. */
    public static SigningKey of(String id, byte[] secret) {
        return new SigningKey(id, checkLength(secret).clone());
    }

    /**
     * Derives the key of this id from a master secret of at least 32 random bytes, with HKDF-SHA256. Hosts that share the
     * master secret derive the same key, and one key reveals nothing about another.
     */
    public static SigningKey derive(String id, byte[] masterSecret) {
        return new SigningKey(id, Hkdf.derive(checkLength(masterSecret), "rivumi-token/HS256/" + id));
    }

    /** Returns a new random key, for tokens that only this process verifies. */
    public static SigningKey generate(String id) {
        byte[] secret = new byte[MIN_SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        return new SigningKey(id, secret);
    }

    /** Returns the key's id. */
    String id() {
        return id;
    }

    Hmac hmac(@Nullable Provider provider) {
        return new Hmac(secret, provider);
    }

    @Override
    public String toString() {
        return "SigningKey[" + id + "]";
    }

    private static byte[] checkLength(byte[] secret) {
        if (secret.length < MIN_SECRET_BYTES) {
            throw new IllegalArgumentException("A secret must have at least " + MIN_SECRET_BYTES + " bytes, but has "
                    + secret.length + ". Make one with: openssl rand -base64 32");
        }
        return secret;
    }
}
