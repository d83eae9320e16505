package dev.rivumi.agent.bundled;

import dev.rivumi.agent.CommandHook;
import dev.rivumi.agent.loop.AgentLoop;
import dev.rivumi.agent.loop.Answer;
import dev.rivumi.agent.loop.Task;
import dev.rivumi.agent.model.ModelException;
import dev.rivumi.agent.tool.Workspace;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;

/** Runs the loop on the calling thread, with its tools executing in the sandbox. No token enters the sandbox. */
public final class Beside {
    private Beside() {}

    public static AgentOutcome run(AgentContext context, Task task, CommandHook hook) throws InterruptedException {
        Workspace workspace =
                new SandboxWorkspace(context.sandbox(), context::keeps, command -> hook.decide(context, command));
        try {
            Answer answer = AgentLoop.run(
                    task, context.gatewayUrl().toString(), context.token(), workspace, new ContextSupervisor(context));
            return answer.gaveUp() ? AgentOutcome.gaveUp(answer.text()) : AgentOutcome.answered(answer.text());
        } catch (ModelException e) {
            return AgentOutcome.failed(String.valueOf(e.getMessage()));
        }
    }
}
