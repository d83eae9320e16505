package dev.rivumi.core.tree;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;

/** A SHA-256, as four numbers, because a large tree holds hundreds of thousands. */
public record Digest(long first, long second, long third, long fourth) implements Comparable<Digest> {
    public static final int BYTES = 32;

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256.", e);
        }
    }

    public static Digest of(byte[] content) {
        return read(ByteBuffer.wrap(sha256().digest(content)));
    }

    public static Digest ofWritten(Spool.Source content) throws IOException {
        MessageDigest sha256 = sha256();
        content.writeTo(new DigestOutputStream(OutputStream.nullOutputStream(), sha256));
        return finish(sha256);
    }

    /** Returns the digest of all that was fed in, and resets the hash. */
    public static Digest finish(MessageDigest sha256) {
        return read(ByteBuffer.wrap(sha256.digest()));
    }

    public static Digest read(ByteBuffer bytes) {
        return new Digest(bytes.getLong(), bytes.getLong(), bytes.getLong(), bytes.getLong());
    }

    /** Reads 64 hexadecimal digits, and throws {@link IllegalArgumentException} for anything else. */
    public static Digest parse(String hex) {
        if (hex.length() != 2 * BYTES) {
            throw new IllegalArgumentException("A SHA-256 is 64 hexadecimal digits.");
        }
        return read(ByteBuffer.wrap(HexFormat.of().parseHex(hex)));
    }

    public ByteBuffer write(ByteBuffer bytes) {
        return bytes.putLong(first).putLong(second).putLong(third).putLong(fourth);
    }

    public byte[] bytes() {
        return write(ByteBuffer.allocate(BYTES)).array();
    }

    @Override
    public int compareTo(Digest other) {
        return first != other.first
                ? Long.compareUnsigned(first, other.first)
                : Arrays.compareUnsigned(bytes(), other.bytes());
    }

    /** Gives it in lower-case hexadecimal. */
    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes());
    }
}
