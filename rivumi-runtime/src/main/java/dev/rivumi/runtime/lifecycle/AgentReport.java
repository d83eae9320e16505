package dev.rivumi.runtime.lifecycle;

import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.patch.Patch;
import java.time.Duration;
import java.util.Optional;

/**
 * What came of the agent's part of a run.
 *
 * @param outcome what the agent said, cut to size and without its token; absent if it did not end by itself
 * @param patch what it changed, even if it failed
 * @param timeLeft what it left of the wall time
 * @param failure why its work cannot count, by the gateway's record and the host's own observations
 */
record AgentReport(Optional<AgentOutcome> outcome, Patch patch, Duration timeLeft, Optional<Failure> failure) {
    static AgentReport notStarted(Failure failure) {
        return new AgentReport(Optional.empty(), Patch.EMPTY, Duration.ZERO, Optional.of(failure));
    }

    AgentReport with(Patch collected) {
        return new AgentReport(outcome, collected, timeLeft, failure);
    }

    AgentReport with(Failure cause) {
        return new AgentReport(outcome, patch, timeLeft, Optional.of(cause));
    }

    boolean deservesChecks() {
        return failure.isEmpty() && patch.violation().isEmpty();
    }
}
