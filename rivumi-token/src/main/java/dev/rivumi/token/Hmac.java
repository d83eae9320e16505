package dev.rivumi.token;

import java.security.GeneralSecurityException;
import java.security.Provider;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** HMAC-SHA256 under one key, through JCA. Safe for many threads. */
final class Hmac {
    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec key;
    private final @Nullable Provider provider;

    /** Never used directly, only cloned, which saves a look-up and a hash block. Null if the provider cannot clone. */
    private final @Nullable Mac prototype;

    Hmac(byte[] secret, @Nullable Provider provider) {
        this.key = new SecretKeySpec(secret, ALGORITHM);
        this.provider = provider;
        Mac mac = create(key, provider);
        mac.update(new byte[0]);
        this.prototype = copy(mac);
    }

    /** Returns the MAC of the first {@code length} bytes. */
    byte[] of(byte[] message, int length) {
        Mac mac = prototype == null ? null : copy(prototype);
        if (mac == null) {
            mac = create(key, provider);
        }
        mac.update(message, 0, length);
        return mac.doFinal();
    }

    private static @Nullable Mac copy(Mac mac) {
        try {
            return (Mac) mac.clone();
        } catch (CloneNotSupportedException e) {
            return null;
        }
    }

    private static Mac create(SecretKeySpec key, @Nullable Provider provider) {
        try {
            Mac mac = provider == null ? Mac.getInstance(ALGORITHM) : Mac.getInstance(ALGORITHM, provider);
            mac.init(key);
            return mac;
        } catch (GeneralSecurityException e) {
            String name = provider == null ? "The default JCA provider" : "The JCA provider " + provider.getName();
            throw new IllegalStateException(name + " cannot compute " + ALGORITHM + ". Choose another.", e);
        }
    }
}
