package dev.rivumi.runtime.store;

import dev.rivumi.runtime.sql.Sql;
import dev.rivumi.runtime.store.payload.RunPayload;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** Why a run goes back to the queue through no fault of its own. Each cause has its own count and its own bound. */
public enum RequeueCause {
    /** Its host shut down. */
    MOVED("moves", 10, "Its host shut down. Waiting for another."),
    /** Its host could not get as far as starting its agent, or its checks. */
    NOT_STARTED("false_starts", 5, "Its host could not go on with it. Waiting for another try.");

    /** An attempt has a capability once its agent may start. */
    private static final String AGENT_IS_UNSAVED = "SELECT 1 FROM rivumi_runs r JOIN rivumi_capabilities c"
            + " ON c.run_id = r.id AND c.attempt = r.attempt WHERE r.id = ? AND r.saved_attempt < r.attempt";

    private static final String WORK_IS_LOST =
            "A host shut down before it could save the run, so what the agent did there is lost."
                    + " The run went back to its previous save, or to its start. Raise drainTimeout to let runs end first.";

    private final String column;
    private final String message;
    private final int most;

    RequeueCause(String column, int most, String message) {
        this.column = column;
        this.most = most;
        this.message = message;
    }

    /** Returns how often one run may go back for this cause. */
    public int most() {
        return most;
    }

    /** Counts one more return under the run's lock and gives its event's message, unless that would pass the bound. */
    Optional<String> count(Sql sql, Claim run) throws SQLException, IOException {
        int counted = sql.update(
                "UPDATE rivumi_runs SET %1$s = %1$s + 1 WHERE id = ? AND %1$s < ?".formatted(column),
                run.runId(),
                most);
        if (counted == 0) {
            return Optional.empty();
        }
        if (this != MOVED || !sql.exists(AGENT_IS_UNSAVED, run.runId())) {
            return Optional.of(message);
        }
        RunPayload.UNSAVED.delete(sql, run.runId());
        RunPayload.UNSAVED.writeText(sql, run.runId(), WORK_IS_LOST);
        return Optional.of(WORK_IS_LOST);
    }

    /** A host that was killed after it had saved the run's work has moved it. Only real losses use up attempts. */
    static Optional<String> afterLoss(Sql sql, Claim run, int maxAttempts) throws SQLException, IOException {
        if (sql.exists("SELECT 1 FROM rivumi_runs WHERE id = ? AND saved_attempt = attempt", run.runId())) {
            return MOVED.count(sql, run);
        }
        String attemptsLeft = "SELECT 1 FROM rivumi_runs WHERE id = ? AND attempt - moves - false_starts < ?";
        return sql.exists(attemptsLeft, run.runId(), maxAttempts)
                ? Optional.of("Its host was lost. Waiting for another.")
                : Optional.empty();
    }
}
