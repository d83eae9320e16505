package dev.rivumi.runtime.store;

import dev.rivumi.runtime.sql.Sql;
import dev.rivumi.runtime.store.payload.RunPayload;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** Decides, under a run's lock, whether it may go back to the queue. Each answer is the message of its event. */
final class Requeues {
    /** An attempt has a capability once its agent may start. */
    private static final String AGENT_IS_UNSAVED = "SELECT 1 FROM rivumi_runs r JOIN rivumi_capabilities c"
            + " ON c.run_id = r.id AND c.attempt = r.attempt WHERE r.id = ? AND r.saved_attempt < r.attempt";

    private static final String WORK_IS_LOST =
            "A host shut down before it could save the run, so what the agent did there is lost."
                    + " The run went back to its previous save, or to its start. Raise drainTimeout to let runs end first.";

    private Requeues() {}

    /** Counts one more return for this cause, unless that would pass its bound. */
    static Optional<String> count(Sql sql, Claim run, RequeueCause why) throws SQLException, IOException {
        int counted = sql.update(
                "UPDATE rivumi_runs SET %1$s = %1$s + 1 WHERE id = ? AND %1$s < ?".formatted(why.column),
                run.runId(),
                why.most());
        if (counted == 0) {
            return Optional.empty();
        }
        if (why != RequeueCause.MOVED || !sql.exists(AGENT_IS_UNSAVED, run.runId())) {
            return Optional.of(why.message);
        }
        RunPayload.UNSAVED.delete(sql, run.runId());
        RunPayload.UNSAVED.writeText(sql, run.runId(), WORK_IS_LOST);
        return Optional.of(WORK_IS_LOST);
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
