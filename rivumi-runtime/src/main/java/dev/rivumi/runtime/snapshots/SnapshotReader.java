package dev.rivumi.runtime.snapshots;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.trees.StartingFiles;
import dev.rivumi.runtime.trees.TreeReader;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UTFDataFormatException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads what {@link SnapshotWriter} wrote, from a stream that may be hostile. No declared number sizes a buffer. */
public final class SnapshotReader {
    private static final int MAX_NAME_BYTES = 255;
    private static final int MAX_TARGET_BYTES = 4_095;
    private static final Set<String> NOT_NAMES = Set.of("", ".", "..");

    /** Paths and targets are all that stays in the heap. */
    private static final int MAX_TEXT_CHARS = 200_000_000;

    private final MessageDigest sha256 = Digest.sha256();
    private final byte[] buffer = new byte[64 << 10];
    private final DataInputStream in;
    private final Spool spool;
    private final long maxBytes;
    private long bytes;
    private int entries;
    private int textChars;

    private SnapshotReader(InputStream stream, Spool spool, long maxBytes) {
        in = new DataInputStream(new DigestInputStream(new BufferedInputStream(stream), sha256));
        this.spool = spool;
        this.maxBytes = maxBytes;
    }

    public static SnapshotFolders read(InputStream stream, Spool spool, long maxBytes) throws IOException {
        try {
            return new SnapshotReader(stream, spool, maxBytes).readAll();
        } catch (EOFException e) {
            throw refusal("it is cut short");
        } catch (UTFDataFormatException e) {
            throw refusal("a name in it is not text");
        }
    }

    private SnapshotFolders readAll() throws IOException {
        if (in.readLong() != SnapshotWriter.MAGIC) {
            throw refusal("it is no snapshot, or one of a newer release");
        }
        boolean withHome = in.readBoolean();
        StartingFiles files = new StartingFiles(readFolder(), withHome ? readFolder() : Tree.EMPTY);
        byte[] computed = sha256.digest();
        byte[] stated = new byte[Digest.BYTES];
        in.readFully(stated);
        if (!MessageDigest.isEqual(computed, stated) || in.read() >= 0) {
            throw refusal("its bytes do not match its digest");
        }
        return new SnapshotFolders(files, withHome);
    }

    private Tree readFolder() throws IOException {
        int count = in.readInt();
        if (count < 0 || count > TreeReader.MAX_ENTRIES - entries) {
            throw refusal("it has more than " + Texts.number(TreeReader.MAX_ENTRIES) + " entries");
        }
        entries += count;
        List<Entry> found = new ArrayList<>();
        String previous = "";
        for (int i = 0; i < count; i++) {
            String path = readPath();
            if (path.compareTo(previous) <= 0) {
                throw refusal(Texts.quote(path) + " comes twice or out of order");
            }
            found.add(readEntry(path));
            previous = path;
        }
        Tree tree = Tree.of(found);
        for (Entry entry : found) {
            if (!entry.isFolder() && !tree.below(entry.path()).isEmpty()) {
                throw refusal("something lies below " + Texts.quote(entry.path()) + ", which is not a folder");
            }
        }
        return tree;
    }

    private Entry readEntry(String path) throws IOException {
        Entry stated = new Entry(path, in.readInt(), Content.EMPTY, "");
        Entry entry;
        if (stated.isLink()) {
            entry = Entry.link(path, readTarget(path));
        } else if (stated.isFile()) {
            entry = Entry.file(path, stated.permissions(), readContent(path));
        } else {
            entry = Entry.folder(path, stated.permissions());
        }
        if (entry.mode() != stated.mode()) {
            throw refusal(Texts.quote(path) + " is not a plain file, link or folder");
        }
        return entry;
    }

    private String readPath() throws IOException {
        String path = readText();
        for (String name : path.split("/", -1)) {
            if (NOT_NAMES.contains(name)
                    || name.getBytes(UTF_8).length > MAX_NAME_BYTES
                    || path.length() > TreeReader.MAX_PATH_CHARS) {
                throw refusal(Texts.quote(path) + " is not a path inside its folder");
            }
        }
        return path;
    }

    private String readTarget(String path) throws IOException {
        String target = readText();
        if (target.isEmpty() || target.getBytes(UTF_8).length > MAX_TARGET_BYTES) {
            throw refusal("the link " + Texts.quote(path) + " has no usable target");
        }
        return target;
    }

    private String readText() throws IOException {
        String text = in.readUTF();
        if (text.indexOf(0) >= 0 || !Texts.isWellFormed(text)) {
            throw new UTFDataFormatException();
        }
        textChars += text.length();
        if (textChars > MAX_TEXT_CHARS) {
            throw refusal("its names have more than " + Texts.number(MAX_TEXT_CHARS) + " characters");
        }
        return text;
    }

    private Content readContent(String path) throws IOException {
        long size = in.readLong();
        if (size < 0 || size > maxBytes - bytes) {
            throw refusal("with " + Texts.quote(path) + " it holds more than the cap of " + Texts.number(maxBytes)
                    + " bytes");
        }
        bytes += size;
        return spool.write(out -> {
            for (long left = size; left > 0; left -= buffer.length) {
                int count = (int) Math.min(left, buffer.length);
                in.readFully(buffer, 0, count);
                out.write(buffer, 0, count);
            }
        });
    }

    private static IOException refusal(String why) {
        return new IOException("The snapshot is refused: " + why + ". Use another copy, or take a new one.");
    }
}
