package dev.rivumi.runtime.store;

import dev.rivumi.gateway.Ledger;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.Reservation;
import dev.rivumi.gateway.Settlement;
import dev.rivumi.run.Usage;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Row;
import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What makes a run's token work, and what it has spent. The budget is the run's, not the attempt's, so that a retry
 * cannot spend it twice.
 */
public final class TokenLedger implements Ledger {
    /**
     * The gateway's record of a run. What calls that never settled still hold counts as input, and as cost.
     *
     * @param providerFailure how the last call failed, if it did
     */
    public record Spending(
            Usage usage, boolean exhausted, @Nullable String providerFailure) {
        static final Spending NONE = new Spending(Usage.NONE, false, null);
    }

    /** What a run may spend, and on which model. */
    public record Allowance(
            Model model,
            int requests,
            long tokens,
            @Nullable BigDecimal money) {}

    private static final String ACTIVE = " WHERE run_id = ? AND attempt = ? AND active_until > {now}";

    private final Database database;
    private final WriteBacklog backlog;

    TokenLedger(Database database) {
        this.database = database;
        backlog = new WriteBacklog(database);
    }

    /** Returns false if the claim is stale or the run is being cancelled. */
    public boolean activate(Claim claim, Allowance allowance, Duration lifetime) {
        return database.write(sql -> {
            if (claim.lock(sql).filter(run -> !run.cancelRequested()).isEmpty()) {
                return false;
            }
            sql.update(
                    "INSERT INTO rivumi_capabilities AS c (run_id, attempt, active_until, model, max_requests,"
                            + " max_tokens, max_cost, requests, held_tokens, input_tokens, output_tokens, exhausted)"
                            + " VALUES (?, ?, {now} + ?, ?, ?, ?, ?, 0, 0, 0, 0, 0)"
                            + " ON CONFLICT (run_id) DO UPDATE SET attempt = excluded.attempt, model = excluded.model,"
                            + " active_until = excluded.active_until, input_tokens = c.input_tokens + c.held_tokens,"
                            + " held_tokens = 0, exhausted = 0, provider_failure = NULL",
                    claim.runId(),
                    claim.attempt(),
                    lifetime.toMillis(),
                    allowance.model().name(),
                    allowance.requests(),
                    allowance.tokens(),
                    allowance.money() == null ? null : allowance.money().toPlainString());
            if (allowance.model().prices().isPresent()) {
                RunCost.read(sql, claim.runId()).closed().write(sql, claim.runId());
            }
            return true;
        });
    }

    /** Makes a token last this long from now, and returns false if it was revoked. */
    public boolean extend(Claim claim, Duration lifetime) {
        return database.write(sql -> sql.update(
                        "UPDATE rivumi_capabilities SET active_until = {now} + ?"
                                + " WHERE run_id = ? AND attempt = ? AND active_until > 0",
                        lifetime.toMillis() + 1,
                        claim.runId(),
                        claim.attempt())
                > 0);
    }

    public void revoke(Claim claim) {
        database.execute(sql -> revoke(sql, claim));
    }

    public boolean wasActivated(Claim claim) {
        return database.read(sql -> sql.exists(
                "SELECT 1 FROM rivumi_capabilities WHERE run_id = ? AND attempt = ?", claim.runId(), claim.attempt()));
    }

    /** Records the ends of calls that the store failed to take at the time. */
    public void catchUp() {
        backlog.catchUp();
    }

    public Spending spending(String runId) {
        backlog.catchUp(runId);
        return database.read(sql -> spending(sql, runId));
    }

    @Override
    public Reservation reserve(String runId, int attempt, long tokens) {
        backlog.catchUp(runId);
        return database.write(sql -> reserve(sql, runId, attempt, tokens, null));
    }

    @Override
    public Reservation reserve(String runId, int attempt, long tokens, BigDecimal money) {
        backlog.catchUp(runId);
        return database.write(sql -> reserve(sql, runId, attempt, tokens, money));
    }

    @Override
    public void settle(String runId, int attempt, Settlement settlement) {
        backlog.writeNowOrLater(runId, sql -> {
            int settled = sql.update(
                    "UPDATE rivumi_capabilities SET held_tokens = held_tokens - ?, input_tokens = input_tokens + ?,"
                            + " output_tokens = output_tokens + ?, cached_input_tokens = cached_input_tokens + ?,"
                            + " cache_write_tokens = cache_write_tokens + ?, reasoning_tokens = reasoning_tokens + ?,"
                            + " provider_failure = ? WHERE run_id = ? AND attempt = ?",
                    settlement.heldTokens(),
                    settlement.inputTokens(),
                    settlement.outputTokens(),
                    settlement.cachedInputTokens(),
                    settlement.cacheWriteTokens(),
                    settlement.reasoningTokens(),
                    settlement.providerFailure().orElse(null),
                    runId,
                    attempt);
            if (settled > 0 && settlement.wasTurnedAway()) {
                sql.update(
                        "UPDATE rivumi_capabilities SET requests = requests - 1, turned_away = turned_away + 1"
                                + " WHERE run_id = ? AND turned_away < ?",
                        runId,
                        MAX_TURNED_AWAY);
            }
            if (settled > 0 && settlement.heldMoney().add(settlement.cost()).signum() > 0) {
                RunCost.read(sql, runId)
                        .settle(settlement.heldMoney(), settlement.cost())
                        .write(sql, runId);
            }
        });
    }

    @Override
    public void markExhausted(String runId, int attempt) {
        backlog.writeNowOrLater(
                runId,
                sql -> sql.update(
                        "UPDATE rivumi_capabilities SET exhausted = 1 WHERE run_id = ? AND attempt = ?",
                        runId,
                        attempt));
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
                        row -> new Spending(usage(row), row.flag("exhausted"), row.textOrNull("provider_failure")),
                        runId)
                .orElse(Spending.NONE);
    }

    private static Usage usage(Row row) throws SQLException {
        Usage usage = Usage.of(
                        row.integer("requests"),
                        row.number("input_tokens") + row.number("held_tokens"),
                        row.number("output_tokens"))
                .withParts(
                        row.number("cached_input_tokens"),
                        row.number("cache_write_tokens"),
                        row.number("reasoning_tokens"));
        String model = row.textOrNull("model");
        Usage named = model == null ? usage : usage.withModel(model);
        return row.textOrNull("cost") == null
                ? named
                : named.withCost(RunCost.of(row).closed().spent());
    }

    /** The money is null for a model without prices, for which a budget of money pays no call. */
    private static Reservation reserve(Sql sql, String runId, int attempt, long tokens, @Nullable BigDecimal money)
            throws SQLException, IOException {
        Optional<RunCost> granted = sql.first(
                "UPDATE rivumi_capabilities SET requests = requests + 1, held_tokens = held_tokens + ?" + ACTIVE
                        + " AND requests < max_requests"
                        + " AND max_tokens - input_tokens - output_tokens - held_tokens >= ?"
                        + " RETURNING max_cost, held_cost, cost",
                RunCost::of,
                tokens,
                runId,
                attempt,
                tokens);
        if (granted.isEmpty()) {
            return refusal(sql, runId, attempt);
        }
        RunCost cost = granted.get();
        Optional<BigDecimal> unspent = money == null ? Optional.ofNullable(cost.limit()) : cost.unspentIfShortOf(money);
        if (unspent.isPresent()) {
            sql.update(
                    "UPDATE rivumi_capabilities SET requests = requests - 1, held_tokens = held_tokens - ?"
                            + " WHERE run_id = ?",
                    tokens,
                    runId);
            return Reservation.shortOfMoney(unspent.get());
        }
        if (money != null) {
            cost.hold(money).write(sql, runId);
        }
        return Reservation.granted();
    }

    private static Reservation refusal(Sql sql, String runId, int attempt) throws SQLException, IOException {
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
    }
}
