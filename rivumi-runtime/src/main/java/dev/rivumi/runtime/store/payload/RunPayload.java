package dev.rivumi.runtime.store.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.runtime.sql.PartsInputStream;
import dev.rivumi.runtime.sql.Sql;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The large parts of a run, kept apart from its row and streamed in pieces, so that none is ever whole in the heap. */
public enum RunPayload {
    REQUEST,
    /** Outlasts the request, for the runs that follow this one up. */
    INSTRUCTION,
    /** What a follow-up is told of the earlier run. */
    RECAP,
    /** The patch that was saved when the run last left a host, in the form of a result. */
    SO_FAR,
    /** The warning that a host which shut down could not save what its agent had done. */
    UNSAVED,
    RESULT;

    private static final int PIECE_BYTES = 256 << 10;

    /** Returns a stream into the caller's transaction, complete once it is closed. */
    public OutputStream create(Sql sql, String runId) {
        return new BufferedOutputStream(new Writer(sql, runId, kind()), PIECE_BYTES);
    }

    public InputStream open(Sql sql, String runId) {
        return new PartsInputStream(part -> part(sql, runId, part));
    }

    /** Returns the empty text if there is none. */
    public String readText(Sql sql, String runId) throws IOException {
        return new String(open(sql, runId).readAllBytes(), UTF_8);
    }

    public void writeText(Sql sql, String runId, String text) throws IOException {
        try (OutputStream out = create(sql, runId)) {
            out.write(text.getBytes(UTF_8));
        }
    }

    Optional<byte[]> part(Sql sql, String runId, int part) throws IOException {
        try {
            return sql.first(
                    "SELECT content FROM rivumi_payloads WHERE run_id = ? AND kind = ? AND part = ?",
                    row -> row.bytes("content"),
                    runId,
                    kind(),
                    part);
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    public static long sizeOfAll(Sql sql, String runId) throws SQLException, IOException {
        return sql.number("SELECT coalesce(sum(length(content)), 0) AS n FROM rivumi_payloads WHERE run_id = ?", runId);
    }

    public void delete(Sql sql, String runId) throws SQLException {
        sql.update("DELETE FROM rivumi_payloads WHERE run_id = ? AND kind = ?", runId, kind());
    }

    private String kind() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static final class Writer extends OutputStream {
        private final Sql sql;
        private final String runId;
        private final String kind;
        private int part;

        Writer(Sql sql, String runId, String kind) {
            this.sql = sql;
            this.runId = runId;
            this.kind = kind;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            int end = offset + length;
            try {
                for (int from = offset; from < end; from += PIECE_BYTES) {
                    byte[] piece = Arrays.copyOfRange(bytes, from, Math.min(end, from + PIECE_BYTES));
                    sql.update("INSERT INTO rivumi_payloads VALUES (?, ?, ?, ?)", runId, kind, part++, piece);
                }
            } catch (SQLException e) {
                throw new IOException(e.getMessage(), e);
            }
        }
    }
}
