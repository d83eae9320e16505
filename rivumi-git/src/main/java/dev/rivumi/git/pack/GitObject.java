package dev.rivumi.git.pack;

import java.security.MessageDigest;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;

/** A tree, commit or tag, or a blob that is small enough for the heap. */
public final class GitObject {
    private final int type;
    private final byte[] bytes;
    private final ObjectId id;

    /** @param type one of {@link Constants}' {@code OBJ_} numbers */
    public GitObject(int type, byte[] bytes) {
        this.type = type;
        this.bytes = bytes;
        this.id = ObjectId.fromRaw(startId(type, bytes.length).digest(bytes));
    }

    /** Returns a hash that gives an object's id once it is fed the content. JGit's own SHA-1 is far slower. */
    public static MessageDigest startId(int type, long size) {
        MessageDigest sha1 = Constants.newMessageDigest();
        sha1.update(header(type, size));
        return sha1;
    }

    /** Returns what stands before an object's content, in its hash and in a loose file. */
    public static byte[] header(int type, long size) {
        return Constants.encodeASCII(Constants.typeString(type) + ' ' + size + '\0');
    }

    int type() {
        return type;
    }

    byte[] bytes() {
        return bytes;
    }

    public ObjectId id() {
        return id;
    }
}
