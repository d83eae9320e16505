package dev.rivumi.examples.environment;

import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Snapshot;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;

/** Tries commands that may wreck a workspace. */
final class Experiments {
    private Experiments() {}

    /** Keeps what the command did only if it succeeds. */
    static void attempt(Sandbox sandbox, Command risky) {
        // snippet rollback
        try (Snapshot before = Snapshot.of(sandbox)) {
            if (!sandbox.run(risky).succeeded()) {
                before.restore(sandbox);
            }
        }
        // end snippet
    }

    /** Runs the command on a copy of the workspace. */
    static CommandResult onACopy(Rivumi rivumi, Sandbox sandbox, Command risky) {
        try (Snapshot snapshot = Snapshot.of(sandbox);
                Sandbox copy = snapshot.start(rivumi::openSandbox)) {
            return copy.run(risky);
        }
    }

    static Rivumi withWarmSandboxes() {
        // snippet pool
        Environment warm = Environment.builder().warmSandboxes(4).build();
        Rivumi rivumi = Rivumi.builder().environment(warm).build();
        // end snippet
        return rivumi;
    }
}
