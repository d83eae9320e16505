package dev.rivumi.agent;

import dev.rivumi.runtime.AgentContext;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;

/**
 * Decides on each command of an agent that runs beside the sandbox.
 *
 * <p>A hook is a convenience for steering and auditing. It is not a boundary: an allowed command can run any code that
 * the agent has written. The sandbox is the boundary.
 */
@FunctionalInterface
public interface CommandHook {
    /**
     * Decides on a command before it starts. Called on the agent's thread, for many runs at once. It may wait, as for a
     * person, while the run's wall time passes. If it throws, the command does not run and the agent gets the exception.
     */
    Decision decide(AgentContext run, Command command);

    /**
     * Returns the run's sandbox with this hook before {@link Sandbox#run}, for an agent of your own. A denied command
     * exits 126 without having started, with the reason on standard error.
     */
    default Sandbox guard(AgentContext run) {
        return new GuardedSandbox(run.sandbox(), command -> decide(run, command));
    }
}
