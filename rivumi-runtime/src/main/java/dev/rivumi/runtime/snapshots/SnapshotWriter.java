package dev.rivumi.runtime.snapshots;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;

/**
 * Writes a snapshot as a stream, in the encodings of {@link DataOutputStream}. People keep these, so it never changes.
 *
 * <pre>
 * stream = MAGIC, whether it has a home, the workspace, the home if so, the SHA-256 of all that
 * folder = the number of entries, the entries in the order of their paths
 * entry  = path, mode, and then a file's size and bytes, or a link's target
 * </pre>
 */
public final class SnapshotWriter {
    /** "RVMSNAP" and the format's number. */
    static final long MAGIC = 0x52564d534e415001L;

    private SnapshotWriter() {}

    public static void write(SnapshotFolders folders, OutputStream stream) throws IOException {
        MessageDigest sha256 = Digest.sha256();
        DataOutputStream out = new DataOutputStream(new DigestOutputStream(new BufferedOutputStream(stream), sha256));
        out.writeLong(MAGIC);
        out.writeBoolean(folders.withHome());
        write(folders.files().workspace(), out);
        if (folders.withHome()) {
            write(folders.files().home(), out);
        }
        out.write(sha256.digest());
        out.flush();
    }

    private static void write(Tree tree, DataOutputStream out) throws IOException {
        out.writeInt(tree.entries().size());
        for (Entry entry : tree.entries()) {
            out.writeUTF(entry.path());
            out.writeInt(entry.mode());
            if (entry.isLink()) {
                out.writeUTF(entry.linkTarget());
            } else if (entry.isFile()) {
                out.writeLong(entry.size());
                try (InputStream content = entry.content().open()) {
                    content.transferTo(out);
                }
            }
        }
    }
}
