package dev.rivumi.it.soak;

import dev.rivumi.run.RunResult;
import java.time.Instant;
import java.util.List;

/** One occurrence of a trouble. The store's clock is this machine's, so its times compare with those of results. */
record Incident(Trouble trouble, List<Machine> victims, Instant start, Instant end) {
    static Incident strike(Trouble trouble, List<Machine> victims, SoakStorage storage, AgentGate gate)
            throws Exception {
        Instant start = Instant.now();
        trouble.strike(victims, storage, gate);
        return new Incident(trouble, victims, start, Instant.now());
    }

    boolean fellDuring(RunResult run) {
        return run.submittedAt().orElseThrow().isBefore(end)
                && run.finishedAt().orElseThrow().isAfter(start);
    }
}
