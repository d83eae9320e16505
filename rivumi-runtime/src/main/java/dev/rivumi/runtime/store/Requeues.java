package dev.rivumi.runtime.store;

import dev.rivumi.runtime.sql.Sql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** Decides, under a run's lock, whether it may go back to the queue. Each answer is the message of its event. */
final class Requeues {
    private Requeues() {}

    /** Counts one more return for this cause, unless that would pass its bound. */
    static Optional<String> count(Sql sql, Claim run, RequeueCause why) throws SQLException {
        int counted = sql.update(
                "UPDATE rivumi_runs SET %1$s = %1$s + 1 WHERE id = ? AND %1$s < ?".formatted(why.column),
                run.runId(),
                why.most());
        return counted > 0 ? Optional.of(why.message) : Optional.empty();
    }

    /** A host that was killed after it had saved the run's work has moved it. Only real losses use up attempts. */
    static Optional<String> afterLoss(Sql sql, Claim run, int maxAttempts) throws SQLException, IOException {
        if (sql.exists("SELECT 1 FROM rivumi_runs WHERE id = ? AND saved_attempt = attempt", run.runId())) {
            return count(sql, run, RequeueCause.MOVED);
        }
        String attemptsLeft = "SELECT 1 FROM rivumi_runs WHERE id = ? AND attempt - moves - false_starts < ?";
        return sql.exists(attemptsLeft, run.runId(), maxAttempts)
                ? Optional.of("Its host was lost. Waiting for another.")
                : Optional.empty();
    }
}
