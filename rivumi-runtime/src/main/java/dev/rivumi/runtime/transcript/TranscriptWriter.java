package dev.rivumi.runtime.transcript;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.gateway.RecordedCall;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import dev.rivumi.runtime.sql.StoreRetries;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.zip.DeflaterOutputStream;

/** Adds the gateway's calls to their runs' transcripts, from any host. The call that does not fit leaves a last mark. */
public record TranscriptWriter(Database database, long maxBytes) implements Consumer<RecordedCall> {
    private static final int ROW_BYTES = 512;
    private static final Duration MAX_OUTAGE = Duration.ofMinutes(5);

    /** @param id tells a repeat of the write, whose commit may have gone unconfirmed */
    private record Packed(String id, RecordedCall call, List<RequestPiece> request, ByteBuffer reply) {}

    /** The transcript's last row. */
    private record End(long number, long totalBytes, boolean full) {}

    /** Waits for a store that is down. Meanwhile the gateway cuts what it cannot hold. */
    @Override
    public void accept(RecordedCall call) {
        Packed packed = pack(UUID.randomUUID().toString(), call);
        StoreRetries.quietlyFor(
                MAX_OUTAGE,
                () -> database.write(sql -> {
                    append(sql, packed);
                    return true;
                }));
    }

    private void append(Sql sql, Packed packed) throws SQLException, IOException {
        RecordedCall call = packed.call();
        String runId = call.runId();
        // The lock orders the hosts that write, and keeps retention away.
        if (!sql.exists("SELECT 1 FROM rivumi_runs WHERE id = ? {lock}", runId)
                || sql.exists("SELECT 1 FROM rivumi_transcripts WHERE id = ?", packed.id())) {
            return;
        }
        End end = sql.first(
                        "SELECT number, total_bytes, is_last FROM rivumi_transcripts WHERE run_id = ?"
                                + " ORDER BY number DESC LIMIT 1",
                        row -> new End(row.number("number"), row.number("total_bytes"), row.flag("is_last")),
                        runId)
                .orElse(new End(0, 0, false));
        if (end.full()) {
            return;
        }
        StoredPieces pieces = new StoredPieces(sql, runId);
        StoredPieces.Plan plan = pieces.plan(packed.request());
        long total = end.totalBytes()
                + ROW_BYTES
                + plan.newBytes()
                + plan.ranges().length()
                + packed.reply().remaining();
        if (total <= maxBytes) {
            pieces.insert(plan);
            insert(sql, packed, plan.ranges(), new End(end.number() + 1, total, false));
        } else {
            Packed gap = pack(packed.id(), RecordedCall.gap(runId, call.attempt(), call.startedAt()));
            insert(sql, gap, "", new End(end.number() + 1, end.totalBytes(), true));
        }
    }

    private static void insert(Sql sql, Packed packed, String ranges, End end) throws SQLException {
        RecordedCall call = packed.call();
        sql.update(
                "INSERT INTO rivumi_transcripts (run_id, number, id, attempt, started_at, millis, path, request_pieces,"
                        + " status, reply, broken, cut, total_bytes, is_last) VALUES (" + Sql.placeholders(14) + ")",
                call.runId(),
                end.number(),
                packed.id(),
                call.attempt(),
                call.startedAt().toEpochMilli(),
                call.duration().toMillis(),
                call.path(),
                ranges,
                call.status(),
                packed.reply().array(),
                call.broken(),
                call.cut(),
                end.totalBytes(),
                end.full());
    }

    /** A streamed reply is mostly the same envelope over and over, so it is compressed. */
    private static Packed pack(String id, RecordedCall call) {
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(reply)) {
            out.write(call.reply().getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Packed(
                id, call, RequestPiece.split(call.request().getBytes(UTF_8)), ByteBuffer.wrap(reply.toByteArray()));
    }
}
