package dev.rivumi.runtime.store;

import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.content.TreeHolds;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import dev.rivumi.runtime.store.payload.RunPayload;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The transitions that end an attempt. Each locks the run's row and revokes its token in the same transaction, so of
 * all who race to end a run exactly one does.
 */
public record AttemptEndings(LostReplies transactions) {
    public static final String CANCELLED = "The run was cancelled.";

    /**
     * Commits an attempt's outcome after its unstored events, unless the claim is stale. A cancellation that was
     * recorded first wins. A run that lost its host goes back to the queue while it has attempts left.
     */
    public Optional<RunUpdate> finish(Claim claim, RunResult outcome, List<RunEvent> unstored, int maxAttempts) {
        boolean lost = outcome.reason().orElseThrow() == RunReason.HOST_LOST;
        return conclude(
                claim,
                outcome,
                unstored,
                sql -> lost ? RequeueCause.afterLoss(sql, claim, maxAttempts) : Optional.empty());
    }

    /**
     * Puts a run back in the queue, at its old place, unless the claim is stale. If it is being cancelled or has gone
     * back {@linkplain RequeueCause#most() too often}, it ends with the outcome instead.
     */
    public Optional<RunUpdate> putBack(Claim claim, RequeueCause why, RunResult otherwise, List<RunEvent> unstored) {
        return conclude(claim, otherwise, unstored, sql -> why.count(sql, claim));
    }

    /** Ends a queued run. A running one loses its token at once, and is marked for its host to stop. */
    public Optional<RunUpdate> cancel(String runId) {
        return transactions.write(sql -> {
            record Found(Claim run, String status) {}
            Optional<Found> found = sql.first(
                    "SELECT status, " + Claim.COLUMNS + " FROM rivumi_runs WHERE id = ? AND finished_at IS NULL {lock}",
                    row -> new Found(Claim.of(row), row.text("status")),
                    runId);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            Claim run = found.get().run();
            if (found.get().status().equals("running")) {
                sql.update("UPDATE rivumi_runs SET cancel_requested = 1 WHERE id = ?", runId);
                TokenLedger.revoke(sql, run);
                return Optional.empty();
            }
            Cleanup cleanup = new Cleanup(true, !sql.exists("SELECT 1 FROM rivumi_sandboxes WHERE run_id = ?", runId));
            RunUpdate ending = end(sql, run, cancelled(RunResult.builder(runId).cleanup(cleanup)), run.lastEvent() + 1);
            OwnerCounts.count(sql, run.owner(), -1, 0);
            return Optional.of(ending);
        });
    }

    /** @param goesBack gives the words for its followers if the run is to go back to the queue */
    private Optional<RunUpdate> conclude(
            Claim claim, RunResult outcome, List<RunEvent> unstored, Database.Work<Optional<String>> goesBack) {
        return transactions.write(sql -> {
            Optional<Claim> locked = claim.lock(sql);
            if (locked.isEmpty()) {
                return Optional.empty();
            }
            Claim run = locked.get();
            TokenLedger.revoke(sql, run);
            StoredEvents.insert(sql, unstored);
            long next = 1 + unstored.stream().mapToLong(RunEvent::sequence).reduce(run.lastEvent(), Math::max);
            Optional<String> back = run.cancelRequested() ? Optional.empty() : goesBack.run(sql);
            RunUpdate ending = back.isPresent()
                    ? requeue(sql, run, next, back.get())
                    : end(sql, run, run.cancelRequested() ? cancelled(outcome.toBuilder()) : outcome, next);
            OwnerCounts.count(sql, run.owner(), back.isPresent() ? 1 : 0, -1);
            List<RunEvent> events = new ArrayList<>(unstored);
            events.addAll(ending.events());
            return Optional.of(new RunUpdate(run.runId(), events, ending.result()));
        });
    }

    static RunEvent finished(RunResult result, long sequence) {
        Map<String, String> details = Map.of(
                "status",
                result.status().id(),
                "reason",
                result.reason().orElseThrow().id());
        return RunEvent.of(result.runId(), sequence, Instant.now(), RunEvent.FINISHED, result.message(), details);
    }

    private static RunResult cancelled(RunResult.Builder outcome) {
        return outcome.reason(RunReason.CANCELLED).message(CANCELLED).build();
    }

    private static RunUpdate requeue(Sql sql, Claim run, long sequence, String why) throws SQLException {
        TreeHolds.releaseAttempt(sql, run.runId(), run.attempt());
        TreeHolds.releaseAttempt(sql, run.runId(), TreeHolds.KEPT_FILES);
        sql.update(
                "UPDATE rivumi_runs SET status = 'queued', host = NULL, version = version + 1, attempt = attempt + 1,"
                        + " started_at = NULL, last_event = ? WHERE id = ?",
                sequence,
                run.runId());
        RunEvent queued = StoredEvents.insert(
                sql,
                run.runId(),
                sequence,
                RunEvent.QUEUED,
                why,
                Map.of("attempt", Integer.toString(run.attempt() + 1)));
        return new RunUpdate(run.runId(), List.of(queued), null);
    }

    private static RunUpdate end(Sql sql, Claim run, RunResult outcome, long sequence)
            throws SQLException, IOException {
        String runId = run.runId();
        RunResult before = sql.first(
                        "SELECT " + RunSummaries.COLUMNS + " FROM rivumi_runs WHERE id = ?",
                        RunSummaries::decode,
                        runId)
                .orElseThrow();
        long now = sql.number("SELECT {now} AS n");
        RunResult settled = SavedTrees.settle(sql, runId, outcome);
        List<String> warnings = new ArrayList<>(settled.warnings());
        if (run.attempt() > 1) {
            warnings.addAll(RunPayload.UNSAVED.readText(sql, runId).lines().toList());
        }
        RunResult result = settled.toBuilder()
                .warnings(warnings)
                .owner(before.owner())
                .labels(before.labels())
                .attempt(before.attempt())
                .submittedAt(before.submittedAt().orElse(null))
                .startedAt(before.startedAt().orElse(null))
                .finishedAt(Instant.ofEpochMilli(now))
                .usage(TokenLedger.spending(sql, runId).usage())
                .build();
        String reason = result.reason().orElseThrow().id();
        RunPayload.REQUEST.delete(sql, runId);
        RunPayload.RECAP.delete(sql, runId);
        TreeHolds.releaseRun(sql, runId);
        if (result.keptFiles().isEmpty()) {
            TreeHolds.releaseAttempt(sql, runId, TreeHolds.KEPT_FILES);
        }
        try (OutputStream out = RunPayload.RESULT.create(sql, runId)) {
            result.writeJson(out);
        }
        sql.update(
                "UPDATE rivumi_runs SET status = ?, reason = ?, host = NULL, version = version + 1, finished_at = ?,"
                        + " last_event = ?, summary = ? WHERE id = ?",
                result.status().id(),
                reason,
                now,
                sequence,
                RunSummaries.encode(result),
                runId);
        RunEvent finished = finished(result, sequence);
        StoredEvents.insert(sql, List.of(finished));
        OwnerCounts.releaseRequest(sql, run.owner(), runId);
        return new RunUpdate(runId, List.of(finished), result);
    }
}
