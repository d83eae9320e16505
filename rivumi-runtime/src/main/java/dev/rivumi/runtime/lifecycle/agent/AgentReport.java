package dev.rivumi.runtime.lifecycle.agent;

import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.lifecycle.steps.RunFailure;
import dev.rivumi.runtime.patch.Patch;
import java.util.Optional;

/**
 * What came of the agent's part of a run.
 *
 * @param outcome what the agent said, cut to size and without its token; absent if it did not end by itself
 * @param patch what it changed, even if it failed
 * @param failure why its work cannot count, by the gateway's record and the host's own observations
 */
public record AgentReport(Optional<AgentOutcome> outcome, Patch patch, Optional<RunFailure> failure) {
    public static final AgentReport NONE = new AgentReport(Optional.empty(), Patch.EMPTY, Optional.empty());

    public static AgentReport notStarted(RunFailure failure) {
        return NONE.with(failure);
    }

    AgentReport with(Patch collected) {
        return new AgentReport(outcome, collected, failure);
    }

    AgentReport with(RunFailure cause) {
        return new AgentReport(outcome, patch, Optional.of(cause));
    }

    public boolean deservesChecks() {
        return failure.isEmpty() && patch.violation().isEmpty();
    }

    boolean lostItsHost() {
        return failure.filter(why -> why.reason() == RunReason.HOST_LOST).isPresent();
    }
}
