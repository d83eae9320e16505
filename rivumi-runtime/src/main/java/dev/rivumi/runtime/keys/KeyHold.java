package dev.rivumi.runtime.keys;

import dev.rivumi.core.tree.Digest;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * One sandbox's claim on a key. The store names the token that has the key, so a write with any other changes nothing.
 *
 * @param id what {@link #idOf} gives
 */
public record KeyHold(String owner, String id, String host, String token) {
    public static KeyHold fresh(String owner, String id, String host) {
        return new KeyHold(owner, id, host, UUID.randomUUID().toString());
    }

    /** An owner's name has no NUL, and characters are taken as they are, so no two pairs have the same bytes. */
    public static String idOf(String owner, String key) {
        String both = owner + '\0' + key;
        ByteBuffer bytes = ByteBuffer.allocate(both.length() * Character.BYTES);
        both.chars().forEach(character -> bytes.putChar((char) character));
        return Digest.of(bytes.array()).toString();
    }
}
