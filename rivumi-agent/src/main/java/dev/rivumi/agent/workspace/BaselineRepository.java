package dev.rivumi.agent.workspace;

import dev.rivumi.runtime.AgentContext;
import dev.rivumi.sandbox.Command;

/** The git repository that an agent works in. */
public final class BaselineRepository {
    private BaselineRepository() {}

    /** Returns whether a check compares with a commit of the given files. The model may want to try it. */
    public static boolean isNeeded(AgentContext context) {
        return context.checks().stream().anyMatch(check -> check.get(0).equals("git"));
    }

    /** Commits the given files, if the sandbox has git. */
    public static void create(AgentContext context) {
        if (context.commitBaseline()) {
            // The host accepts CRLF in a file that had it. A model shown it as a fault would convert the file.
            context.sandbox().run(Command.of("git", "config", "core.whitespace", "cr-at-eol"));
        }
    }
}
