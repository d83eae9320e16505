package dev.rivumi.git.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.eol.LineEndConversion;
import dev.rivumi.git.eol.LineEnds;
import dev.rivumi.git.pack.GitObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;

/**
 * A file or link as git stores it.
 *
 * @param path from the repository's root
 * @param mode {@link FileMode#MISSING} for the side of a change on which there is no file
 */
public record StoredFile(String path, FileMode mode, Content content, LineEndConversion conversion) {
    static StoredFile of(Entry entry, LineEnds lineEnds) throws IOException {
        LineEndConversion conversion = entry.isLink() ? LineEndConversion.NONE : lineEnds.conversion(entry.path());
        return of(entry.at(lineEnds.prefix() + entry.path()), conversion);
    }

    public static StoredFile of(Entry entry, LineEndConversion conversion) throws IOException {
        if (entry.isLink()) {
            Content target = Content.of(entry.linkTarget().getBytes(UTF_8));
            return new StoredFile(entry.path(), FileMode.SYMLINK, target, LineEndConversion.NONE);
        }
        FileMode mode = entry.executable() ? FileMode.EXECUTABLE_FILE : FileMode.REGULAR_FILE;
        return new StoredFile(entry.path(), mode, conversion.toStored(entry.content()), conversion);
    }

    /** Returns whether git would take a file for a blob. One with a filter cannot be compared, and counts as the same. */
    public static boolean isSame(Entry file, ObjectId blob, LineEnds lineEnds, MessageDigest hash) throws IOException {
        // Of a SHA-256, the index gives only the start.
        return of(file, LineEndConversion.NONE).id(hash).startsWith(blob.name())
                || of(file, lineEnds).id(hash).startsWith(blob.name())
                || lineEnds.otherConversion(file.path()).isPresent();
    }

    /** Computes git's name for it, in hexadecimal. */
    String id(MessageDigest hash) throws IOException {
        if (!exists()) {
            return "00".repeat(hash.getDigestLength());
        }
        hash.update(GitObject.header(Constants.OBJ_BLOB, content.size()));
        try (InputStream in = new DigestInputStream(content.open(), hash)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return HexFormat.of().formatHex(hash.digest());
    }

    StoredFile missing() {
        return new StoredFile(path, FileMode.MISSING, Content.EMPTY, LineEndConversion.NONE);
    }

    boolean exists() {
        return mode.getBits() != 0;
    }

    /** Plain {@code git apply} strips the CRs of such a file as it reads it, unless a hunk shows one of them. */
    boolean mustShowCrlf() throws IOException {
        return conversion.blobHasCrlf() && conversion.normalizes(content);
    }
}
