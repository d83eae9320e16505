package dev.rivumi.agent.loop;

import dev.rivumi.agent.model.Endpoint;
import dev.rivumi.agent.model.Model;
import dev.rivumi.agent.model.ModelException;
import dev.rivumi.agent.model.Prompt;
import dev.rivumi.agent.model.Prompt.ToolResult;
import dev.rivumi.agent.model.Prompt.Turn;
import dev.rivumi.agent.model.Reply;
import dev.rivumi.agent.model.Reply.ToolCall;
import dev.rivumi.agent.tool.Commands;
import dev.rivumi.agent.tool.Toolbox;
import dev.rivumi.agent.tool.Workspace;
import dev.rivumi.request.AllowedPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Works on one task: asks the model, runs the tools it calls, and runs the checks when it says that it is done. */
public final class AgentLoop {
    private static final int MAX_CALLS_PER_STEP = 32;

    private final Task task;
    private final Consumer<String> progress;
    private final Commands commands;
    private final Toolbox toolbox;
    private final History history = new History();
    private final ModelCalls model;
    private final String firstMessage;
    private int step;

    AgentLoop(Task task, Model model, Workspace workspace, Consumer<String> progress) {
        this.task = task;
        this.progress = progress;
        this.commands = new Commands(workspace, task.deadline());
        this.toolbox = new Toolbox(workspace, commands, AllowedPaths.of(task.allowedPaths())::allows);
        this.model = new ModelCalls(model, task, history, progress);
        this.firstMessage = task.instruction() + ProjectNotes.in(workspace);
    }

    /** Does the task through a gateway, and returns the model's final answer. */
    public static String run(Task task, String gatewayUrl, String token, Workspace workspace, Consumer<String> progress)
            throws ModelException, InterruptedException {
        Endpoint endpoint = new Endpoint(gatewayUrl, token, task.deadline());
        Model model = new Model(endpoint, task.model(), task.api());
        return new AgentLoop(task, model, workspace, progress).run();
    }

    String run() throws ModelException, InterruptedException {
        String system = Briefing.system(task);
        String reminder = Briefing.reminder(task);
        WrittenCalls writtenCalls = new WrittenCalls(toolbox.specs());
        // A model that was shown failing checks and answers again without acting has given up.
        boolean worthChecking = true;
        while (true) {
            boolean mayAct = step < task.maxSteps();
            step++;
            progress.accept(mayAct ? "step " + step + " of " + task.maxSteps() : "out of steps: asking for an answer");
            Reply reply = model.ask(
                    () -> new Prompt(system, reminder, firstMessage, history.turns(), toolbox.specs(), mayAct));
            if (!reply.calls().isEmpty()) {
                worthChecking = true;
                remember(reply, callTools(reply, mayAct), "");
            } else if (reply.text().isBlank()) {
                remember(reply, List.of(), reply.truncated() ? Briefing.CUT_OFF : Briefing.EMPTY);
            } else if (writtenCalls.occurIn(reply.text())) {
                remember(reply, List.of(), Briefing.WRITTEN_CALL);
            } else if (reply.truncated() && model.callsLeft() > 0) {
                remember(reply, List.of(), Briefing.CUT_OFF);
            } else {
                List<String> failures = worthChecking && stepsLeft() > 0 ? runChecks() : List.of();
                if (failures.isEmpty()) {
                    return reply.text().strip();
                }
                worthChecking = false;
                remember(reply, List.of(), Briefing.checksFailed(failures));
            }
        }
    }

    /** Retries spend calls too, and one is kept for the final answer. */
    private int stepsLeft() {
        return Math.min(task.maxSteps() - step, model.callsLeft() - 1);
    }

    private void remember(Reply reply, List<ToolResult> results, String note) {
        history.add(new Turn(reply, results, (note + "\n\n" + Briefing.stepsLeft(stepsLeft())).strip()));
    }

    private List<ToolResult> callTools(Reply reply, boolean mayAct) {
        List<ToolResult> results = new ArrayList<>();
        for (ToolCall call : reply.calls()) {
            if (!mayAct) {
                results.add(Toolbox.failure(call, "Not run."));
            } else if (results.size() >= MAX_CALLS_PER_STEP) {
                results.add(Toolbox.failure(call, "Not run: a reply may make " + MAX_CALLS_PER_STEP + " calls."));
            } else if (reply.truncated() && results.size() == reply.calls().size() - 1) {
                // Its arguments may parse and still be only the start of what the model meant.
                results.add(Toolbox.failure(call, "Not run. " + Briefing.CUT_OFF));
            } else {
                progress.accept((call.name() + " " + toolbox.subject(call)).strip());
                results.add(toolbox.call(call));
            }
        }
        return results;
    }

    /** Returns a report on each check that fails. */
    private List<String> runChecks() {
        List<String> failures = new ArrayList<>();
        for (List<String> check : task.checksToPass()) {
            progress.accept("check " + Briefing.typed(check));
            if (Task.needsBaseline(check)) {
                // The host counts new files in the diff too.
                commands.run(List.of("git", "add", "--intent-to-add", "--all"));
            }
            Commands.Outcome outcome = commands.run(check);
            if (!outcome.succeeded()) {
                failures.add("$ " + Briefing.typed(check) + "\n" + outcome.report());
            }
        }
        return failures;
    }
}
