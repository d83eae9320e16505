package dev.rivumi.agent.bundled;

import dev.rivumi.agent.loop.AgentLoop;
import dev.rivumi.agent.loop.AgentTask;
import dev.rivumi.agent.loop.FinalAnswer;
import dev.rivumi.agent.model.ModelException;
import dev.rivumi.agent.tool.Workspace;
import dev.rivumi.agent.workspace.SandboxWorkspace;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.sandbox.Command;
import java.util.Optional;
import java.util.function.Function;

/** Runs the loop on the calling thread, with its tools executing in the sandbox. No token enters the sandbox. */
public final class LoopOnHost {
    private LoopOnHost() {}

    public static AgentOutcome run(
            AgentContext context, AgentTask task, Function<Command, Optional<String>> reasonToDeny)
            throws InterruptedException {
        Workspace workspace = new SandboxWorkspace(context::sandbox, context::keeps, reasonToDeny);
        try {
            FinalAnswer answer = AgentLoop.run(
                    task, context.gatewayUrl().toString(), context.token(), workspace, new ContextSupervisor(context));
            return answer.gaveUp() ? AgentOutcome.gaveUp(answer.text()) : AgentOutcome.answered(answer.text());
        } catch (ModelException e) {
            return AgentOutcome.failed(String.valueOf(e.getMessage()));
        }
    }
}
