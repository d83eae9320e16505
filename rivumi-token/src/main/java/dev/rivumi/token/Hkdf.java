package dev.rivumi.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;

/** HKDF-SHA256 (RFC 5869), with no salt. A class of its own, so that Bouncy Castle loads only to derive a key. */
final class Hkdf {
    private Hkdf() {}

    static byte[] derive(byte[] masterSecret, String info) {
        SHA256Digest digest = new SHA256Digest();
        HKDFBytesGenerator generator = new HKDFBytesGenerator(digest);
        generator.init(new HKDFParameters(masterSecret, null, info.getBytes(UTF_8)));
        byte[] key = new byte[digest.getDigestSize()];
        generator.generateBytes(key, 0, key.length);
        return key;
    }
}
