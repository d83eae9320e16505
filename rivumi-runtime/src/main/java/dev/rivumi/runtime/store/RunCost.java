package dev.rivumi.runtime.store;

import dev.rivumi.runtime.sql.Row;
import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run's money. SQLite has no decimal arithmetic, so amounts are stored as text and added here, by a transaction that
 * has already locked the row by updating it.
 */
record RunCost(@Nullable BigDecimal limit, BigDecimal held, BigDecimal spent) {
    static RunCost read(Sql sql, String runId) throws SQLException, IOException {
        return sql.first(
                        "SELECT max_cost, held_cost, cost FROM rivumi_capabilities WHERE run_id = ?",
                        RunCost::of,
                        runId)
                .orElseThrow();
    }

    static RunCost of(Row row) throws SQLException {
        String limit = row.textOrNull("max_cost");
        return new RunCost(
                limit == null ? null : new BigDecimal(limit),
                new BigDecimal(row.text("held_cost")),
                new BigDecimal(Objects.requireNonNullElse(row.textOrNull("cost"), "0")));
    }

    /** Returns what is not yet spent, if too little is free to hold so much more. */
    Optional<BigDecimal> unspentIfShortOf(BigDecimal amount) {
        return Optional.ofNullable(limit)
                .map(most -> most.subtract(spent))
                .filter(unspent -> unspent.compareTo(held.add(amount)) < 0);
    }

    RunCost hold(BigDecimal amount) {
        return new RunCost(limit, held.add(amount), spent);
    }

    RunCost settle(BigDecimal released, BigDecimal cost) {
        return new RunCost(limit, held.subtract(released), spent.add(cost));
    }

    /** Counts the calls that never settled as having cost what they held. */
    RunCost closed() {
        return settle(held, held);
    }

    void write(Sql sql, String runId) throws SQLException {
        sql.update(
                "UPDATE rivumi_capabilities SET held_cost = ?, cost = ? WHERE run_id = ?",
                held.toPlainString(),
                spent.toPlainString(),
                runId);
    }
}
