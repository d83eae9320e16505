package dev.rivumi.it.kubernetes;

import dev.rivumi.agent.Agents;
import dev.rivumi.gateway.Model;
import dev.rivumi.runtime.Rivumi;
import java.util.Map;
import javax.sql.DataSource;

// snippet fleet
/** Starts the hosts of a fleet. They know each other only through the database. */
record Fleet(DataSource database, Model model, Map<String, String> kubernetes) {
    /** A worker takes runs from the shared queue, and gives each of them pods of its own. */
    Rivumi startWorker() {
        return host().backend("kubernetes", kubernetes)
                .agent(Agents.bundled())
                .maxRunning(8)
                .maxRunningPerOwner(4)
                .retryLostRuns(1)
                .build();
    }

    /** A front end submits, follows and cancels runs. It needs no rights in the cluster. */
    Rivumi startFrontEnd() {
        return host().maxRunning(0).build();
    }

    private Rivumi.Builder host() {
        return Rivumi.builder().dataSource(database).model(model);
    }
}
// end snippet
