package dev.rivumi.runtime.store;

import dev.rivumi.run.Changes;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.runtime.sql.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result without its large parts, as a run's row holds it. It answers listings, and the status of unfinished runs. */
final class RunSummaries {
    static final String COLUMNS = "status, attempt, created_at, started_at, finished_at, summary";

    private RunSummaries() {}

    static String encode(RunResult result) {
        return result.toBuilder()
                .answer("")
                .patch("")
                .changes(Changes.NONE)
                .droppedFiles(List.of())
                .warnings(List.of())
                .checks(List.of())
                .keptFiles(List.of())
                .tests(null)
                .agent(null)
                .build()
                .toJson();
    }

    static RunResult decode(Row row) throws SQLException {
        return RunResult.fromJson(row.text("summary")).toBuilder()
                .status(RunStatus.fromId(row.text("status")))
                .attempt(row.integer("attempt"))
                .submittedAt(time(row, "created_at"))
                .startedAt(time(row, "started_at"))
                .finishedAt(time(row, "finished_at"))
                .build();
    }

    private static @Nullable Instant time(Row row, String column) throws SQLException {
        long millis = row.number(column);
        return millis == 0 ? null : Instant.ofEpochMilli(millis);
    }
}
