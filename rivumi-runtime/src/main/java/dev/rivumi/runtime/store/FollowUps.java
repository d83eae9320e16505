package dev.rivumi.runtime.store;

import dev.rivumi.core.internal.EarlierRunSummary;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RunRequest;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import dev.rivumi.runtime.store.payload.RunPayload;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** What runs keep for and of each other. A follow-up gets its own copy, so the earlier run may be deleted under it. */
public record FollowUps(Database database) {
    private static final String FIELD = "/followUp";

    /** Returns what an unfinished follow-up is told of the earlier run. */
    public String recap(String runId) {
        return database.read(sql -> RunPayload.RECAP.readText(sql, runId));
    }

    /** Reads the earlier run, if any, or refuses the request. Returns the writes for the transaction that queues it. */
    Database.Action prepare(String runId, RunRequest request, String owner) {
        Optional<String> recap = request.followUp().map(earlier -> database.read(sql -> recapOf(sql, earlier, owner)));
        return sql -> {
            RunPayload.INSTRUCTION.writeText(
                    sql, runId, Texts.shorten(request.instruction(), EarlierRunSummary.MAX_PART_CHARS));
            if (recap.isPresent()) {
                RunPayload.RECAP.writeText(sql, runId, recap.get());
            }
        };
    }

    private static String recapOf(Sql sql, String earlier, String owner) throws SQLException, IOException {
        requireEnded(sql, earlier, owner);
        try {
            return EarlierRunSummary.of(
                    RunPayload.INSTRUCTION.readText(sql, earlier), RunPayload.RESULT.open(sql, earlier));
        } catch (IllegalArgumentException cutShort) {
            // Retention may have deleted the run while its pieces were being read.
            requireEnded(sql, earlier, owner);
            throw cutShort;
        }
    }

    private static void requireEnded(Sql sql, String earlier, String owner) throws SQLException, IOException {
        boolean ended = sql.first(
                        "SELECT finished_at FROM rivumi_runs WHERE id = ? AND owner = ?",
                        row -> row.flag("finished_at"),
                        earlier,
                        owner)
                .orElseThrow(() -> new RequestRefusedException(
                        RequestProblem.INVALID_FOLLOW_UP,
                        "This owner has no such run to follow up. Check the id and the store; ended runs are deleted"
                                + " in time.",
                        FIELD));
        if (!ended) {
            throw new RequestRefusedException(
                    RequestProblem.FOLLOW_UP_NOT_FINISHED,
                    "The run to follow up has not ended. Wait for it, or cancel it.",
                    FIELD);
        }
    }
}
