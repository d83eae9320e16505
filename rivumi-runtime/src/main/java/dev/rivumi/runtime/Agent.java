package dev.rivumi.runtime;

import dev.rivumi.sandbox.Command;
import java.util.List;

/**
 * Does the work of a run: a program inside the sandbox, or Java code beside it. One instance serves many runs at once,
 * so it must be thread-safe.
 *
 * <p>Nothing that an agent reports can make a run succeed. The host computes the patch and runs the checks.
 */
@FunctionalInterface
public interface Agent {
    /** Returns an agent that is this command, as {@link #command(List)} does. */
    static Agent command(String... argv) {
        return command(List.of(argv));
    }

    /**
     * Returns an agent that is this command, started as {@link AgentContext#runInside} describes. Its answer is its
     * standard output.
     */
    static Agent command(List<String> argv) {
        Command command = Command.of(argv);
        return context -> AgentOutcome.of(context.runInside(command));
    }

    /**
     * Says what this agent needs of its sandboxes. Called once for each environment while a {@link Rivumi} is built,
     * which fails with whatever this throws.
     */
    default void prepare(AgentSetup setup) {}

    /**
     * Works on one run, on a thread of the runtime. When the run is cancelled or its time is up, that thread is
     * interrupted, the token is revoked and the run goes on without waiting for it.
     *
     * @throws Exception to fail the run; only its class and message are kept
     */
    AgentOutcome run(AgentContext context) throws Exception;
}
