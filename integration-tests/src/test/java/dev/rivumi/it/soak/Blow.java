package dev.rivumi.it.soak;

import dev.rivumi.run.RunResult;
import java.time.Instant;
import java.util.List;

/** One occurrence of a trouble. The store's clock is this machine's, so its times compare with those of results. */
record Blow(Trouble trouble, List<Machine> victims, Instant start, Instant end) {
    static Blow strike(Trouble trouble, List<Machine> victims, Site site, Gate gate) throws Exception {
        Instant start = Instant.now();
        trouble.strike(victims, site, gate);
        return new Blow(trouble, victims, start, Instant.now());
    }

    boolean fellDuring(RunResult run) {
        return run.submittedAt().orElseThrow().isBefore(end)
                && run.finishedAt().orElseThrow().isAfter(start);
    }
}
