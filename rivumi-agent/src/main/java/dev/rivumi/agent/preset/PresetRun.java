package dev.rivumi.agent.preset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.agent.json.JsonLines;
import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.loop.PromptTexts;
import dev.rivumi.agent.workspace.BaselineRepository;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One run of a preset's program. */
public final class PresetRun {
    /** The shell only extends the sandbox's own PATH. It passes the arguments on without reading them. */
    private static final String WITH_PATH = "PATH=$0$PATH; exec \"$@\"";

    private static final int NOT_FOUND = 127;

    private final CliPreset preset;
    private final AgentContext context;
    private volatile String answer = "";
    private volatile String error = "";

    public PresetRun(CliPreset preset, AgentContext context) {
        this.preset = preset;
        this.context = context;
    }

    /** Runs it with these folders of the sandbox first on the PATH. */
    public AgentOutcome run(List<String> programFolders) {
        if (preset.wantsBaselineCommit() || BaselineRepository.isNeeded(context)) {
            BaselineRepository.create(context);
        }
        CliPreset.Filled filled = preset.fill(context);
        context.sandbox().write(filled.files());
        JsonLines lines = new JsonLines(this::read);
        CommandResult result = context.runInside(command(filled, programFolders).withListener((stderr, bytes) -> {
            if (!stderr) {
                lines.add(bytes);
            }
        }));
        lines.endLine();
        return outcome(result, filled.argv().get(0));
    }

    private Command command(CliPreset.Filled filled, List<String> programFolders) {
        List<String> argv = new ArrayList<>();
        if (!programFolders.isEmpty()) {
            argv.addAll(List.of("sh", "-c", WITH_PATH, String.join(":", programFolders) + ":"));
        }
        argv.addAll(filled.argv());
        Command command = Command.of(argv).withStdin(prompt().getBytes(UTF_8));
        for (Map.Entry<String, String> variable : filled.variables().entrySet()) {
            command = command.withVariable(variable.getKey(), variable.getValue());
        }
        return command;
    }

    /** The instruction comes last, because these programs take a prompt that starts with a slash as their own command. */
    private String prompt() {
        return PromptTexts.rules(context.allowedPaths(), context.checks(), context.testRules())
                + PromptTexts.timeAndHonesty(context.deadline()) + "The task:\n\n" + context.instruction();
    }

    private void read(JsonValue line) {
        preset.progressIn(line).ifPresent(context::progress);
        preset.answerIn(line).ifPresent(text -> {
            answer = text;
            error = "";
        });
        preset.errorIn(line).ifPresent(text -> error = text);
    }

    private AgentOutcome outcome(CommandResult result, String program) {
        AgentOutcome plain = AgentOutcome.of(result);
        if (result.exitCode() == NOT_FOUND) {
            return AgentOutcome.failed(plain.stderr() + "\n" + preset.name() + " could not be started. Put '" + program
                    + "', and whatever runs it (such as node), in the image, or name their folders with installedIn.");
        }
        // Some of these programs exit with 0 after an error that they did not recover from.
        int exitCode = result.exitCode() == 0 && !error.isEmpty() ? 1 : result.exitCode();
        String stderr = error.isEmpty() ? plain.stderr() : (plain.stderr().strip() + "\n" + error).strip();
        return AgentOutcome.of(exitCode, plain.stdout(), stderr, preset.selectsAnswer() ? answer : plain.answer());
    }
}
