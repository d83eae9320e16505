package dev.rivumi.runtime.content;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.runtime.sql.Row;
import java.nio.ByteBuffer;
import java.sql.SQLException;

/**
 * Names one of an owner's blobs.
 *
 * @param level 0 for a file's content, 1 for a page, and more for an index. A blob's children are one level below it.
 *     It keeps a file that holds the bytes of a page from being taken for one.
 */
public record BlobAddress(int level, Digest digest) {
    static final int FILE = 0;
    static final int PAGE = 1;

    /** Reads what {@link #toString()} gave. */
    public static BlobAddress parse(String text) {
        int colon = text.indexOf(':');
        return new BlobAddress(Integer.parseInt(text, 0, colon, 10), Digest.parse(text.substring(colon + 1)));
    }

    static BlobAddress of(Row row) throws SQLException {
        return new BlobAddress(row.integer("level"), Digest.read(ByteBuffer.wrap(row.bytes("digest"))));
    }

    @Override
    public String toString() {
        return level + ":" + digest;
    }
}
