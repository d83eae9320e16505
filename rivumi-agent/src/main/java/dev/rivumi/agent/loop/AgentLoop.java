package dev.rivumi.agent.loop;

import dev.rivumi.agent.model.GatewayClient;
import dev.rivumi.agent.model.ModelClient;
import dev.rivumi.agent.model.ModelException;
import dev.rivumi.agent.model.ModelReply;
import dev.rivumi.agent.model.ModelReply.ToolCall;
import dev.rivumi.agent.model.Prompt;
import dev.rivumi.agent.model.Prompt.ToolResult;
import dev.rivumi.agent.model.Prompt.Turn;
import dev.rivumi.agent.tool.CommandTools;
import dev.rivumi.agent.tool.RestoreAndGiveUpTools;
import dev.rivumi.agent.tool.Toolbox;
import dev.rivumi.agent.tool.Workspace;
import dev.rivumi.request.AllowedPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Works on one task: asks the model, runs the tools it calls, and has the host review the work when it seems done. */
public final class AgentLoop {
    private static final int MAX_CALLS_PER_STEP = 32;

    private final AgentTask task;
    private final RunSupervisor supervisor;
    private final CommandTools commands;
    private final RestoreAndGiveUpTools runTools;
    private final Toolbox toolbox;
    private final TurnHistory history = new TurnHistory();
    private final ModelCalls model;
    private final String firstMessage;
    private int step;

    AgentLoop(AgentTask task, ModelClient model, Workspace workspace, RunSupervisor supervisor) {
        this.task = task;
        this.supervisor = supervisor;
        this.commands = new CommandTools(workspace, supervisor::deadline);
        this.runTools = new RestoreAndGiveUpTools(supervisor::restore);
        this.toolbox = Toolbox.forFiles(workspace, AllowedPaths.of(task.allowedPaths())::allows)
                .with(commands.toolsNamingTheShell())
                .with(runTools.tools());
        this.model = new ModelCalls(model, task, history, supervisor);
        this.firstMessage = task.instruction() + ProjectNotes.in(workspace);
    }

    /** Does the task through a gateway, and returns the model's final answer. */
    public static FinalAnswer run(
            AgentTask task, String gatewayUrl, String token, Workspace workspace, RunSupervisor supervisor)
            throws ModelException, InterruptedException {
        GatewayClient gateway = new GatewayClient(gatewayUrl, token, supervisor::deadline);
        ModelClient model = new ModelClient(gateway, task.model(), task.api());
        return new AgentLoop(task, model, workspace, supervisor).run();
    }

    FinalAnswer run() throws ModelException, InterruptedException {
        String system = PromptTexts.system(task, supervisor.deadline());
        String reminder = PromptTexts.reminder(task);
        ToolCallsInText callsInText = new ToolCallsInText(toolbox.specs());
        // A model that has heard the objections and answers again without acting stands by its work.
        boolean worthReviewing = true;
        while (true) {
            boolean mayAct = step < task.maxSteps();
            step++;
            supervisor.progress(
                    mayAct ? "step " + step + " of " + task.maxSteps() : "out of steps: asking for an answer");
            ModelReply reply = model.ask(
                    () -> new Prompt(system, reminder, firstMessage, history.turns(), toolbox.specs(), mayAct));
            if (!reply.calls().isEmpty()) {
                worthReviewing = true;
                remember(reply, callTools(reply, mayAct), "");
                Optional<String> reason = runTools.reasonForGivingUp();
                if (reason.isPresent()) {
                    return new FinalAnswer(reason.get(), true);
                }
            } else if (reply.text().isBlank()) {
                remember(reply, List.of(), reply.truncated() ? PromptTexts.CUT_OFF : PromptTexts.EMPTY);
            } else if (callsInText.occurIn(reply.text())) {
                remember(reply, List.of(), PromptTexts.WRITTEN_CALL);
            } else if (reply.truncated() && model.callsLeft() > 0) {
                remember(reply, List.of(), PromptTexts.CUT_OFF);
            } else {
                Optional<String> objections = worthReviewing && stepsLeft() > 0 ? review() : Optional.empty();
                if (objections.isEmpty()) {
                    return new FinalAnswer(reply.text().strip(), false);
                }
                worthReviewing = false;
                remember(reply, List.of(), PromptTexts.objections(objections.get()));
            }
        }
    }

    /** Nothing may change the files while the host reads them. */
    private Optional<String> review() {
        boolean stoppedAny = commands.stopAll();
        return supervisor.review().map(found -> stoppedAny ? found + "\n\n" + PromptTexts.STOPPED_FOR_REVIEW : found);
    }

    /** Retries spend calls too, and one is kept for the final answer. */
    private int stepsLeft() {
        return Math.min(task.maxSteps() - step, model.callsLeft() - 1);
    }

    private void remember(ModelReply reply, List<ToolResult> results, String note) {
        history.add(new Turn(reply, results, (note + "\n\n" + PromptTexts.stepsLeft(stepsLeft())).strip()));
    }

    private List<ToolResult> callTools(ModelReply reply, boolean mayAct) {
        List<ToolResult> results = new ArrayList<>();
        for (ToolCall call : reply.calls()) {
            if (runTools.reasonForGivingUp().isPresent() || !(mayAct || RestoreAndGiveUpTools.givesUp(call))) {
                results.add(Toolbox.failure(call, "Not run."));
            } else if (results.size() >= MAX_CALLS_PER_STEP) {
                results.add(Toolbox.failure(call, "Not run: a reply may make " + MAX_CALLS_PER_STEP + " calls."));
            } else if (reply.truncated() && results.size() == reply.calls().size() - 1) {
                // Its arguments may parse and still be only the start of what the model meant.
                results.add(Toolbox.failure(call, "Not run. " + PromptTexts.CUT_OFF));
            } else {
                supervisor.progress((call.name() + " " + toolbox.subject(call)).strip());
                results.add(toolbox.call(call));
            }
        }
        return results;
    }
}
