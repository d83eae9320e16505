package dev.rivumi.sse;

import java.io.IOException;

/** A file stream did not deliver its file. The message quotes none of the file's content. */
public final class FileStreamException extends IOException {
    private static final long serialVersionUID = 1L;

    /** What was wrong with the stream. */
    public enum Kind {
        /** The body is something else, such as the file's raw bytes or an error page. */
        NOT_SSE,
        /** An event is not the JSON of a file stream, or a chunk's content cannot be decoded. */
        CORRUPT,
        /** The sender reported an error, such as a missing file. The message has its words. */
        ERROR_EVENT,
        /** The events were not one {@code metadata}, any chunks, and one {@code complete}. */
        WRONG_ORDER,
        /** The stream ended without a whole {@code complete} event. */
        INCOMPLETE,
        /** The sender's count of bytes differs from what was decoded. */
        SIZE_MISMATCH
    }

    private final Kind kind;

    FileStreamException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    static FileStreamException corrupt(String problem) {
        return new FileStreamException(Kind.CORRUPT, "The file stream is corrupt: " + problem + ".");
    }

    /** Returns what was wrong with the stream. */
    public Kind kind() {
        return kind;
    }
}
