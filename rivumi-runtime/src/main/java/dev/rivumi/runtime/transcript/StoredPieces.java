package dev.rivumi.runtime.transcript;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.runtime.content.Batches;
import dev.rivumi.runtime.sql.Sql;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The pieces of one run's requests, each stored once and numbered in the order in which they first came. */
record StoredPieces(Sql sql, String runId) {
    private static final int PER_QUERY = 500;
    private static final int ROW_BYTES = 128;

    /**
     * How a request would be stored.
     *
     * @param ranges its pieces' numbers, as in {@code 1-40,57-57}; repeated history takes one range
     * @param newRows the pieces that the run does not have yet
     */
    record Plan(String ranges, List<List<Object>> newRows, long newBytes) {}

    Plan plan(List<RequestPiece> request) throws SQLException, IOException {
        Map<Digest, Long> numbers = numbersOf(request);
        long last = sql.number(
                "SELECT coalesce(max(number), 0) AS n FROM rivumi_transcript_pieces WHERE run_id = ?", runId);
        List<List<Object>> newRows = new ArrayList<>();
        List<Long> order = new ArrayList<>();
        long newBytes = 0;
        for (RequestPiece piece : request) {
            Long number = numbers.get(piece.digest());
            if (number == null) {
                number = ++last;
                numbers.put(piece.digest(), number);
                newRows.add(List.of(
                        runId, number, piece.digest().bytes(), piece.bytes().array()));
                newBytes += ROW_BYTES + piece.bytes().remaining();
            }
            order.add(number);
        }
        return new Plan(ranges(order), newRows, newBytes);
    }

    void insert(Plan plan) throws SQLException {
        sql.batch("INSERT INTO rivumi_transcript_pieces VALUES (?, ?, ?, ?)", plan.newRows());
    }

    byte[] join(String ranges) throws SQLException, IOException {
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        for (String range : ranges.isEmpty() ? new String[0] : ranges.split(",", -1)) {
            String[] ends = range.split("-", -1);
            sql.list(
                            "SELECT bytes FROM rivumi_transcript_pieces WHERE run_id = ? AND number BETWEEN ? AND ?"
                                    + " ORDER BY number",
                            row -> row.bytes("bytes"),
                            runId,
                            Long.parseLong(ends[0]),
                            Long.parseLong(ends[1]))
                    .forEach(request::writeBytes);
        }
        return request.toByteArray();
    }

    private Map<Digest, Long> numbersOf(List<RequestPiece> request) throws SQLException, IOException {
        Map<Digest, Long> numbers = new HashMap<>();
        for (List<RequestPiece> some : Batches.ofSize(PER_QUERY, request)) {
            List<Object> values = new ArrayList<>(List.of(runId));
            some.forEach(piece -> values.add(piece.digest().bytes()));
            sql.list(
                            "SELECT digest, number FROM rivumi_transcript_pieces WHERE run_id = ? AND digest IN ("
                                    + Sql.placeholders(values.size() - 1) + ")",
                            row -> Map.entry(Digest.read(ByteBuffer.wrap(row.bytes("digest"))), row.number("number")),
                            values.toArray())
                    .forEach(found -> numbers.put(found.getKey(), found.getValue()));
        }
        return numbers;
    }

    private static String ranges(List<Long> numbers) {
        List<String> ranges = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= numbers.size(); end++) {
            if (end == numbers.size() || numbers.get(end) != numbers.get(end - 1) + 1) {
                ranges.add(numbers.get(start) + "-" + numbers.get(end - 1));
                start = end;
            }
        }
        return String.join(",", ranges);
    }
}
