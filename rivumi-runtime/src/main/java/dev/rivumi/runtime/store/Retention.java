package dev.rivumi.runtime.store;

import dev.rivumi.runtime.content.ContentStore;
import dev.rivumi.runtime.keys.SandboxKeys;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Deletes old runs and saved sandboxes, and content that none needs, in transactions that hold nobody up. */
public record Retention(Database database, ContentStore content) {
    private static final int BATCH = 100;

    /** Stops early if this thread is interrupted. */
    public void deleteOlderThan(Duration age) {
        boolean more = true;
        while (more && !Thread.currentThread().isInterrupted()) {
            more = deleteBatch(age);
        }
        new SandboxKeys(database, content).deleteUnusedFor(age);
        content.collect(age);
        database.reclaimSpace();
    }

    private boolean deleteBatch(Duration age) {
        return database.write(sql -> {
            sql.update("DELETE FROM rivumi_owners WHERE owner IN (SELECT owner FROM rivumi_owners"
                    + " WHERE queued = 0 AND running = 0 AND served_at < {now} - 60000 {skip locked})");
            List<Map.Entry<Long, String>> runs = sql.list(
                    "SELECT seq, id FROM rivumi_runs WHERE finished_at < {now} - ? ORDER BY finished_at LIMIT " + BATCH
                            + " {skip locked}",
                    row -> Map.entry(row.number("seq"), row.text("id")),
                    age.toMillis());
            if (runs.isEmpty()) {
                return false;
            }
            String in = " IN (" + Sql.placeholders(runs.size()) + ")";
            Object[] numbers = runs.stream().map(Map.Entry::getKey).toArray();
            Object[] ids = runs.stream().map(Map.Entry::getValue).toArray();
            for (String table : List.of(
                    "rivumi_payloads",
                    "rivumi_events",
                    "rivumi_capabilities",
                    "rivumi_transcripts",
                    "rivumi_transcript_pieces",
                    "rivumi_holds")) {
                sql.update("DELETE FROM " + table + " WHERE run_id" + in, ids);
            }
            sql.update("DELETE FROM rivumi_labels WHERE run_seq" + in, numbers);
            sql.update("DELETE FROM rivumi_runs WHERE seq" + in, numbers);
            return runs.size() == BATCH;
        });
    }
}
