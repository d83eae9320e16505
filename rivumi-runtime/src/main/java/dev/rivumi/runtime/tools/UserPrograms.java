package dev.rivumi.runtime.tools;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import java.time.Duration;
import java.util.Map;

/** The folder in which pip puts the programs that it installs for the user. */
public final class UserPrograms {
    private static final String FOLDER = Sandbox.HOME + "/.local/bin";

    private UserPrograms() {}

    /**
     * Returns the variable that lets commands find them. The folder comes last, so that nothing a set-up leaves can
     * stand in for a program that starts the agent.
     */
    public static Map<String, String> onPath(Sandbox sandbox) {
        // Only the sandbox knows what its image sets.
        CommandResult path = sandbox.run(Command.of("printenv", "PATH").withTimeout(Duration.ofMinutes(1)));
        return path.succeeded() ? Map.of("PATH", path.stdout().text().strip() + ":" + FOLDER) : Map.of();
    }
}
