package dev.rivumi.runtime.transcript;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.run.TranscriptEntry;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Row;
import dev.rivumi.runtime.sql.Sql;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.InflaterInputStream;

/** Puts stored calls together again, a page at a time. */
public record TranscriptReader(Database database) {
    private static final int PAGE_ENTRIES = 100;
    private static final int PAGE_CHARS = 1 << 20;

    /** Returns the next entries, or nothing if there is no such run. */
    public Optional<List<TranscriptEntry>> after(String runId, long number) {
        return database.read(sql -> {
            List<TranscriptEntry> page = page(sql, runId, number);
            // Asked last, since retention may have deleted the run while its pieces were being read.
            return sql.exists("SELECT 1 FROM rivumi_runs WHERE id = ?", runId) ? Optional.of(page) : Optional.empty();
        });
    }

    private static List<TranscriptEntry> page(Sql sql, String runId, long number) throws SQLException, IOException {
        List<TranscriptEntry> page = new ArrayList<>();
        long last = number;
        for (long chars = 0; chars < PAGE_CHARS && page.size() < PAGE_ENTRIES; ) {
            Optional<TranscriptEntry> next = sql.first(
                    "SELECT * FROM rivumi_transcripts WHERE run_id = ? AND number > ? ORDER BY number LIMIT 1",
                    row -> entry(row, new StoredPieces(sql, runId)),
                    runId,
                    last);
            if (next.isEmpty()) {
                break;
            }
            page.add(next.get());
            last = next.get().number();
            chars += (long) next.get().request().length() + next.get().reply().length();
        }
        return List.copyOf(page);
    }

    private static TranscriptEntry entry(Row row, StoredPieces pieces) throws SQLException, IOException {
        try (InputStream reply = new InflaterInputStream(new ByteArrayInputStream(row.bytes("reply")))) {
            return new TranscriptEntry(
                    row.number("number"),
                    row.integer("attempt"),
                    Instant.ofEpochMilli(row.number("started_at")),
                    Duration.ofMillis(row.number("millis")),
                    row.text("path"),
                    new String(pieces.join(row.text("request_pieces")), UTF_8),
                    row.integer("status"),
                    new String(reply.readAllBytes(), UTF_8),
                    row.flag("broken"),
                    row.flag("cut"));
        }
    }
}
