package dev.rivumi.runtime.store;

import dev.rivumi.gateway.Ledger;
import dev.rivumi.gateway.Reservation;
import dev.rivumi.gateway.Settlement;
import dev.rivumi.run.Usage;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What makes a run's token work, and what it has spent. The budget is the run's, not the attempt's, so that a retry
 * cannot spend it twice.
 */
public final class Capabilities implements Ledger {
    /**
     * The gateway's record of a run. Tokens still held by calls that never settled count as input.
     *
     * @param providerFailure how the last call failed, if it did
     */
    public record Spending(
            int requests,
            long inputTokens,
            long outputTokens,
            boolean exhausted,
            @Nullable String providerFailure) {
        static final Spending NONE = new Spending(0, 0, 0, false, null);

        Usage usage() {
            return Usage.of(requests, inputTokens, outputTokens);
        }
    }

    private static final String ACTIVE = " WHERE run_id = ? AND attempt = ? AND active_until > {now}";

    private final Database database;

    Capabilities(Database database) {
        this.database = database;
    }

    /** Returns false if the claim is stale or the run is being cancelled. */
    public boolean activate(Claim claim, int maxRequests, long maxTokens, Duration lifetime) {
        return database.write(sql -> {
            if (claim.lock(sql).filter(run -> !run.cancelRequested()).isEmpty()) {
                return false;
            }
            sql.update(
                    "INSERT INTO rivumi_capabilities AS c VALUES (?, ?, {now} + ?, ?, ?, 0, 0, 0, 0, 0, NULL)"
                            + " ON CONFLICT (run_id) DO UPDATE SET attempt = excluded.attempt,"
                            + " active_until = excluded.active_until, input_tokens = c.input_tokens + c.held_tokens,"
                            + " held_tokens = 0, exhausted = 0, provider_failure = NULL",
                    claim.runId(),
                    claim.attempt(),
                    lifetime.toMillis(),
                    maxRequests,
                    maxTokens);
            return true;
        });
    }

    public void revoke(Claim claim) {
        database.execute(sql -> revoke(sql, claim));
    }

    public boolean wasActivated(Claim claim) {
        return database.read(sql -> sql.exists(
                "SELECT 1 FROM rivumi_capabilities WHERE run_id = ? AND attempt = ?", claim.runId(), claim.attempt()));
    }

    public Spending spending(String runId) {
        return database.read(sql -> spending(sql, runId));
    }

    @Override
    public Reservation reserve(String runId, int attempt, long tokens) {
        return database.write(sql -> {
            int granted = sql.update(
                    "UPDATE rivumi_capabilities SET requests = requests + 1, held_tokens = held_tokens + ?" + ACTIVE
                            + " AND requests < max_requests"
                            + " AND max_tokens - input_tokens - output_tokens - held_tokens >= ?",
                    tokens,
                    runId,
                    attempt,
                    tokens);
            if (granted > 0) {
                return Reservation.granted();
            }
            return sql.first(
                            "SELECT max_requests - requests AS requests_left,"
                                    + " max_tokens - input_tokens - output_tokens AS unspent"
                                    + " FROM rivumi_capabilities" + ACTIVE,
                            row -> row.number("requests_left") > 0
                                    ? Reservation.shortOfTokens(row.number("unspent"))
                                    : Reservation.outOfRequests(),
                            runId,
                            attempt)
                    .orElse(Reservation.inactive());
        });
    }

    @Override
    public void settle(String runId, int attempt, Settlement settlement) {
        database.execute(sql -> sql.update(
                "UPDATE rivumi_capabilities SET held_tokens = held_tokens - ?, input_tokens = input_tokens + ?,"
                        + " output_tokens = output_tokens + ?, provider_failure = ? WHERE run_id = ? AND attempt = ?",
                settlement.heldTokens(),
                settlement.inputTokens(),
                settlement.outputTokens(),
                settlement.providerFailure().orElse(null),
                runId,
                attempt));
    }

    @Override
    public void markExhausted(String runId, int attempt) {
        database.execute(sql -> sql.update(
                "UPDATE rivumi_capabilities SET exhausted = 1 WHERE run_id = ? AND attempt = ?", runId, attempt));
    }

    @Override
    public boolean isActive(String runId, int attempt) {
        return database.read(sql -> sql.exists("SELECT 1 FROM rivumi_capabilities" + ACTIVE, runId, attempt));
    }

    /** Names the attempt, so that a host that wakes late cannot revoke the token of a retry. */
    static void revoke(Sql sql, Claim claim) throws SQLException {
        sql.update(
                "UPDATE rivumi_capabilities SET active_until = 0 WHERE run_id = ? AND attempt = ? AND active_until > 0",
                claim.runId(),
                claim.attempt());
    }

    static Spending spending(Sql sql, String runId) throws SQLException, IOException {
        return sql.first(
                        "SELECT * FROM rivumi_capabilities WHERE run_id = ?",
                        row -> new Spending(
                                row.integer("requests"),
                                row.number("input_tokens") + row.number("held_tokens"),
                                row.number("output_tokens"),
                                row.flag("exhausted"),
                                row.textOrNull("provider_failure")),
                        runId)
                .orElse(Spending.NONE);
    }
}
