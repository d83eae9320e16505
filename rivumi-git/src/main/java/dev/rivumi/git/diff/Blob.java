package dev.rivumi.git.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.eol.Conversion;
import dev.rivumi.git.eol.LineEnds;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.eclipse.jgit.lib.FileMode;

/**
 * A file or link as git stores it.
 *
 * @param path from the repository's root
 * @param mode {@link FileMode#MISSING} for the side of a change on which there is no file
 */
public record Blob(String path, FileMode mode, Content content, Conversion conversion) {
    public static Blob of(Entry entry, LineEnds lineEnds) throws IOException {
        Conversion conversion = entry.isLink() ? Conversion.NONE : lineEnds.conversion(entry.path());
        return of(entry.at(lineEnds.prefix() + entry.path()), conversion);
    }

    public static Blob of(Entry entry, Conversion conversion) throws IOException {
        if (entry.isLink()) {
            Content target = Content.of(entry.linkTarget().getBytes(UTF_8));
            return new Blob(entry.path(), FileMode.SYMLINK, target, Conversion.NONE);
        }
        FileMode mode = entry.executable() ? FileMode.EXECUTABLE_FILE : FileMode.REGULAR_FILE;
        return new Blob(entry.path(), mode, conversion.toStored(entry.content()), conversion);
    }

    /** Computes git's name for it, in hexadecimal. */
    public String id(MessageDigest hash) throws IOException {
        if (!exists()) {
            return "00".repeat(hash.getDigestLength());
        }
        hash.update(("blob " + content.size() + "\0").getBytes(UTF_8));
        try (InputStream in = new DigestInputStream(content.open(), hash)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return HexFormat.of().formatHex(hash.digest());
    }

    Blob missing() {
        return new Blob(path, FileMode.MISSING, Content.EMPTY, Conversion.NONE);
    }

    boolean exists() {
        return mode.getBits() != 0;
    }

    /** Plain {@code git apply} strips the CRs of such a file as it reads it, unless a hunk shows one of them. */
    boolean mustShowCrlf() throws IOException {
        return conversion.blobHasCrlf() && conversion.normalizes(content);
    }
}
