package dev.rivumi.agent.loop;

import java.time.Instant;
import java.util.Optional;

/** The host, as the loop sees it from either placement. */
public interface RunSupervisor {
    /** Returns when the agent's time ends. A review moves that. */
    Instant deadline();

    void progress(String message);

    /** Has the workspace judged, and returns what stands against it. */
    Optional<String> review();

    /** Has given files put back, and returns what came of that, for the model. */
    String restore(String path);
}
