package dev.rivumi.git.pack;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.eclipse.jgit.lib.Constants;

/** A pack of git objects, and the index by which git finds them. Both are of version 2. */
public record Pack(Content objects, Content index) {
    static final int SIGNATURE = 0x5041434B;
    static final int INDEX_SIGNATURE = 0xFF744F63;
    public static final int VERSION = 2;
    static final int FAN_OUT = 256;
    static final int INDEX_HEADER_BYTES = (2 + FAN_OUT) * Integer.BYTES;

    private static final int HEADER_BYTES = 3 * Integer.BYTES;

    public List<Entry> entries() {
        String name =
                ".git/objects/pack/pack-" + objects.digest().toString().substring(0, Constants.OBJECT_ID_STRING_LENGTH);
        return List.of(Entry.file(name + ".pack", false, objects), Entry.file(name + ".idx", false, index));
    }

    /** Returns whether both begin as they should and agree on the number of objects. The host reads no further. */
    public boolean hasMatchingHeaders() throws IOException {
        if (objects.size() < HEADER_BYTES || index.size() < INDEX_HEADER_BYTES) {
            return false;
        }
        ByteBuffer header = start(objects, HEADER_BYTES);
        ByteBuffer indexHeader = start(index, INDEX_HEADER_BYTES);
        return header.getInt() == SIGNATURE
                && header.getInt() == VERSION
                && indexHeader.getInt() == INDEX_SIGNATURE
                && indexHeader.getInt() == VERSION
                && header.getInt() == indexHeader.getInt(INDEX_HEADER_BYTES - Integer.BYTES);
    }

    private static ByteBuffer start(Content content, int bytes) throws IOException {
        try (InputStream in = content.open()) {
            return ByteBuffer.wrap(in.readNBytes(bytes));
        }
    }
}
