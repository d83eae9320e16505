package dev.rivumi.git.eol;

import dev.rivumi.core.tree.Content;
import java.io.IOException;

/**
 * What git does to one path's line ends. Each method returns its argument itself where nothing changes, and reads
 * nothing where nothing could.
 *
 * @param kind whether the file counts as text
 * @param crlf whether a checkout gives text CRLF
 * @param blobHasCrlf whether the repository already holds it with CRLF, which then stays
 */
public record LineEndConversion(Kind kind, boolean crlf, boolean blobHasCrlf) {
    public static final LineEndConversion NONE = new LineEndConversion(Kind.BINARY, false, false);

    /** Whether a file counts as text. */
    public enum Kind {
        BINARY,
        TEXT,
        /** Its bytes decide. */
        GUESSED
    }

    /** Returns what git stores for a work tree's bytes. */
    public Content toStored(Content checkedOut) throws IOException {
        return !blobHasCrlf && normalizes(checkedOut) ? ConvertedContent.of(checkedOut, false) : checkedOut;
    }

    /** Returns what git writes into a work tree for a blob. */
    public Content toCheckout(Content stored) throws IOException {
        if (kind == Kind.BINARY || !crlf) {
            return stored;
        }
        LineCounts counts = LineCounts.of(stored.open());
        boolean converts = counts.loneLf() > 0 && (kind == Kind.TEXT || (counts.crlf() == 0 && !counts.binary()));
        return converts ? ConvertedContent.of(stored, true) : stored;
    }

    /** Returns whether git would turn CRLF into LF in these bytes, if it took no notice of the existing blob. */
    public boolean normalizes(Content checkedOut) throws IOException {
        return kind != Kind.BINARY && normalizes(LineCounts.of(checkedOut.open()));
    }

    boolean normalizes(LineCounts counts) {
        return counts.crlf() > 0 && (kind == Kind.TEXT || !counts.binary());
    }
}
