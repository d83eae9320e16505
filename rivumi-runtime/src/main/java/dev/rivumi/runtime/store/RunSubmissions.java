package dev.rivumi.runtime.store;

import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.content.ContentStore;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import dev.rivumi.runtime.store.payload.RequestCodec;
import dev.rivumi.runtime.store.payload.RunPayload;
import dev.rivumi.runtime.store.payload.StoredRequest;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way into the queue. */
public record RunSubmissions(Database database, ContentStore content) {
    /**
     * How many runs may wait, in all and for one owner.
     *
     * @param bytes what the requests of unfinished runs may take without their files; one named owner gets half
     */
    public record Bounds(int total, int perOwner, long bytes) {}

    /** A new run with its first event, or without one the earlier run that an idempotency key led to. */
    public record Accepted(String runId, @Nullable RunEvent queued) {}

    /** The run that has an idempotency key, with the digest of its request. */
    private record Earlier(String runId, String digest) {}

    /** Queues a run, or refuses it because the queue or the store is full or its key was used for another request. */
    public Accepted add(String runId, RunRequest request, SubmitOptions options, Bounds bounds) {
        Submission submission = new Submission(
                runId,
                RequestCodec.encode(request),
                request.labels(),
                options.owner(),
                options.idempotencyKey().orElse(null),
                options.traceParent()
                        .map(span -> Map.of(StoredEvents.TRACE_PARENT, span))
                        .orElse(Map.of()),
                bounds);
        // Asked first without a lock, so that a refusal or a repeat stores no content.
        return database.read(submission::admit).map(submission::repeat).orElseGet(() -> {
            Database.Action keepTexts = new FollowUps(database).prepare(runId, request, options.owner());
            return content.store(
                    options.owner(), submission.request().roots(), sql -> submission.queue(sql, keepTexts));
        });
    }

    private record Submission(
            String runId,
            StoredRequest request,
            Map<String, String> labels,
            String owner,
            @Nullable String key,
            Map<String, String> traceContext,
            Bounds bounds) {

        /** Returns the run that has this key, or nothing if there is room for a new one. */
        Optional<Earlier> admit(Sql sql) throws SQLException, IOException {
            // Counted before the key is looked up, so that a repeat is never refused because of its own twin.
            long total = OwnerCounts.queued(sql);
            long own = sql.number("SELECT coalesce(sum(queued), 0) AS n FROM rivumi_owners WHERE owner = ?", owner);
            Optional<Earlier> earlier = key == null ? Optional.empty() : earlier(sql);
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

        /** What the run stores is counted once it is written, so that nothing is missed. A refusal rolls it back. */
        private long admitBytes(Sql sql) throws SQLException, IOException {
            long bytes = RunPayload.sizeOfAll(sql, runId);
            String held = "SELECT coalesce(sum(request_bytes), 0) AS n FROM rivumi_owners";
            long share = owner.equals(SubmitOptions.DEFAULT_OWNER) ? bounds.bytes() : bounds.bytes() / 2;
            boolean full = sql.number(held) + bytes > bounds.bytes();
            if (full || sql.number(held + " WHERE owner = ?", owner) + bytes > share) {
                throw new RequestRefusedException(
                        RequestProblem.QUEUE_FULL,
                        (full ? "The queue" : "This owner's queue") + " has no room for " + bytes + " more of its "
                                + (full ? bounds.bytes() : share)
                                + " bytes. Try again later, or have the operator raise maxQueuedBytes.");
            }
            return bytes;
        }

        Accepted repeat(Earlier earlier) {
            if (!request.hasDigest(earlier.digest())) {
                throw new RequestRefusedException(
                        RequestProblem.IDEMPOTENCY_CONFLICT,
                        "This idempotency key was used for a different request, in run " + earlier.runId()
                                + ". Use a new key for each distinct request.");
            }
            return new Accepted(earlier.runId(), null);
        }

        /** Runs under the store's lock, which makes the bounds exact and the order of runs that of commits. */
        Accepted queue(Sql sql, Database.Action keepTexts) throws SQLException, IOException {
            Optional<Earlier> earlier = admit(sql);
            if (earlier.isPresent()) {
                return repeat(earlier.get());
            }
            request.insert(sql, runId, owner);
            keepTexts.run(sql);
            long bytes = admitBytes(sql);
            RunResult summary =
                    RunResult.builder(runId).owner(owner).labels(labels).build();
            long seq = sql.number(
                    "INSERT INTO rivumi_runs (id, owner, status, version, attempt, cancel_requested, heap_bytes,"
                            + " request_bytes, last_event, idempotency_key, request_digest, created_at, summary)"
                            + " VALUES (?, ?, 'queued', 0, 1, 0, ?, ?, 1, ?, ?, {now}, ?) RETURNING seq AS n",
                    runId,
                    owner,
                    request.heapBytes(),
                    bytes,
                    key,
                    key == null ? null : request.digest(),
                    RunSummaries.encode(summary));
            for (Map.Entry<String, String> label : labels.entrySet()) {
                sql.update("INSERT INTO rivumi_labels VALUES (?, ?, ?)", seq, label.getKey(), label.getValue());
            }
            RunEvent queued = StoredEvents.insert(sql, runId, 1, RunEvent.QUEUED, "Waiting for a host.", traceContext);
            OwnerCounts.count(sql, owner, 1, 0);
            OwnerCounts.holdRequest(sql, owner, bytes);
            return new Accepted(runId, queued);
        }

        private Optional<Earlier> earlier(Sql sql) throws SQLException, IOException {
            return sql.first(
                    "SELECT id, request_digest FROM rivumi_runs WHERE owner = ? AND idempotency_key = ?",
                    row -> new Earlier(row.text("id"), row.text("request_digest")),
                    owner,
                    key);
        }
    }
}
