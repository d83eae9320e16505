package dev.rivumi.runtime.store;

import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way into the queue. */
public final class Submissions {
    /** How many runs may wait, in all and for one owner. */
    public record Bounds(int total, int perOwner) {}

    /** A new run with its first event, or without one the earlier run that an idempotency key led to. */
    public record Accepted(String runId, @Nullable RunEvent queued) {}

    private final Database database;

    Submissions(Database database) {
        this.database = database;
    }

    /** Queues a run, or refuses it because the queue is full or its key was used for another request. */
    public Accepted add(String runId, RunRequest request, SubmitOptions options, long heapBytes, Bounds bounds) {
        Submission submission = new Submission(
                runId,
                request,
                options.owner(),
                options.idempotencyKey().orElse(null),
                options.idempotencyKey().isPresent() ? RequestCodec.digest(request) : null,
                bounds);
        // Asked first without a lock, so that a refusal or a repeat does not cost the writing of a large request.
        return database.read(submission::admit)
                .orElseGet(() -> database.write(sql -> submission.store(sql, heapBytes)));
    }

    private record Submission(
            String runId,
            RunRequest request,
            String owner,
            @Nullable String key,
            @Nullable String digest,
            Bounds bounds) {

        /** Returns the earlier run that this repeats, or nothing if there is room for a new one. */
        Optional<Accepted> admit(Sql sql) throws SQLException, IOException {
            // Counted before the key is looked up, so that a repeat is never refused because of its own twin.
            long total = sql.number("SELECT coalesce(sum(queued), 0) AS n FROM rivumi_owners WHERE queued > 0");
            long own = sql.number("SELECT coalesce(sum(queued), 0) AS n FROM rivumi_owners WHERE owner = ?", owner);
            Optional<Accepted> earlier = key == null ? Optional.empty() : earlier(sql);
            if (earlier.isEmpty() && (total >= bounds.total() || own >= bounds.perOwner())) {
                throw new RequestRefusedException(
                        RequestProblem.QUEUE_FULL,
                        (total >= bounds.total()
                                        ? "The queue is full: " + bounds.total() + " runs may wait."
                                        : "This owner's queue is full: " + bounds.perOwner() + " runs may wait.")
                                + " Try again later, or have the operator add hosts or raise the bound.");
            }
            return earlier;
        }

        Accepted store(Sql sql, long heapBytes) throws SQLException, IOException {
            try (OutputStream out = Payload.REQUEST.create(sql, runId)) {
                RequestCodec.write(request, out);
            }
            // From here submissions take turns, which makes the bounds exact and the order of runs that of commits.
            sql.exists("SELECT 1 FROM rivumi_store {lock}");
            Optional<Accepted> earlier = admit(sql);
            if (earlier.isPresent()) {
                Payload.REQUEST.delete(sql, runId);
                return earlier.get();
            }
            RunResult summary = RunResult.builder(runId)
                    .owner(owner)
                    .labels(request.labels())
                    .build();
            long seq = sql.number(
                    "INSERT INTO rivumi_runs (id, owner, status, version, attempt, cancel_requested, heap_bytes,"
                            + " last_event, idempotency_key, request_digest, created_at, summary)"
                            + " VALUES (?, ?, 'queued', 0, 1, 0, ?, 1, ?, ?, {now}, ?) RETURNING seq AS n",
                    runId,
                    owner,
                    heapBytes,
                    key,
                    digest,
                    Summaries.encode(summary));
            for (Map.Entry<String, String> label : request.labels().entrySet()) {
                sql.update("INSERT INTO rivumi_labels VALUES (?, ?, ?)", seq, label.getKey(), label.getValue());
            }
            RunEvent queued = Events.insert(sql, runId, 1, RunEvent.QUEUED, "Waiting for a host.", Map.of());
            Owners.count(sql, owner, 1, 0);
            return new Accepted(runId, queued);
        }

        private Optional<Accepted> earlier(Sql sql) throws SQLException, IOException {
            return sql.first(
                    "SELECT id, request_digest FROM rivumi_runs WHERE owner = ? AND idempotency_key = ?",
                    row -> {
                        if (!row.text("request_digest").equals(digest)) {
                            throw new RequestRefusedException(
                                    RequestProblem.IDEMPOTENCY_CONFLICT,
                                    "This idempotency key was used for a different request, in run " + row.text("id")
                                            + ". Use a new key for each distinct request.");
                        }
                        return new Accepted(row.text("id"), null);
                    },
                    owner,
                    key);
        }
    }
}
