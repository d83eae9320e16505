package dev.rivumi.agent.tool;

import static dev.rivumi.agent.tool.Tool.Parameter.optional;
import static dev.rivumi.agent.tool.Tool.Parameter.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Running the model's commands. */
public final class CommandTools {
    private static final int DEFAULT_SECONDS = 120;

    /** Linux refuses a longer argument. */
    private static final int MAX_COMMAND_BYTES = 128 * 1024 - 1;

    private static final Tool.Parameter COMMAND = required("command", "string", "The shell command.");
    private static final Tool.Parameter ID = required("id", "integer", "From start_command.");

    private final Workspace workspace;
    private final Supplier<Instant> deadline;
    private final BackgroundCommands background;
    private @Nullable Boolean hasBash;

    public CommandTools(Workspace workspace, Supplier<Instant> deadline) {
        this.workspace = workspace;
        this.deadline = deadline;
        this.background = new BackgroundCommands(workspace);
    }

    /** Models write for Bash, and another shell does something else with much of that, without a word. */
    public List<Tool> toolsNamingTheShell() {
        return tools(
                hasBash()
                        ? "The shell is bash."
                        : "The shell is POSIX sh, as there is no bash: do not use {a,b}, &>, [[ or arrays.");
    }

    /** Returns the tools without touching the workspace, which may not exist yet. */
    public List<Tool> tools() {
        return tools("The shell is bash, or sh where there is none.");
    }

    /** Kills the background commands, and returns whether any was running. */
    public boolean stopAll() {
        return background.stopAll();
    }

    private List<Tool> tools(String aboutTheShell) {
        return List.of(
                new Tool(
                        "run_command",
                        "Runs a command in the workspace, without input. Whatever it leaves running is killed. "
                                + aboutTheShell,
                        List.of(COMMAND, optional("timeout_seconds", "integer", DEFAULT_SECONDS + " by default.")),
                        this::run),
                new Tool(
                        "start_command",
                        "Starts a command in the background, such as a server, and returns its id. Do not add &.",
                        List.of(COMMAND),
                        arguments -> background.start(approved(arguments))),
                new Tool(
                        "read_command",
                        "Shows a background command's new output, and whether it has ended.",
                        List.of(ID, optional("wait_seconds", "integer", "How long to wait for its end; 1 by default.")),
                        arguments -> background.read(
                                arguments.number("id", 0), withinDeadline(arguments.number("wait_seconds", 1)))),
                new Tool(
                        "stop_command",
                        "Kills a background command, and shows its last output.",
                        List.of(ID),
                        arguments -> background.stop(arguments.number("id", 0))));
    }

    private List<String> approved(ToolArguments arguments) throws ToolException {
        String command = arguments.systemText("command");
        if (command.getBytes(UTF_8).length > MAX_COMMAND_BYTES) {
            throw new ToolException("The command is too long. Put its data in a file.");
        }
        workspace.approve(List.of("sh", "-c", command));
        return List.of(hasBash() ? "bash" : "sh", "-c", command);
    }

    private synchronized boolean hasBash() {
        if (hasBash == null) {
            try {
                hasBash = workspace
                                .run(
                                        List.of("bash", "-c", ":"),
                                        withinDeadline(DEFAULT_SECONDS),
                                        OutputStream.nullOutputStream())
                                .orElse(-1)
                        == 0;
            } catch (ToolException notStarted) {
                return false;
            }
        }
        return hasBash;
    }

    private Duration withinDeadline(int seconds) {
        Instant end = deadline.get();
        long secondsLeft = Duration.between(Instant.now(), end).toSeconds() + 1;
        return Duration.ofSeconds(Math.max(1, Math.min(seconds, secondsLeft)));
    }

    private String run(ToolArguments arguments) throws ToolException {
        int seconds = arguments.number("timeout_seconds", DEFAULT_SECONDS);
        List<String> argv = approved(arguments);
        Duration timeout = withinDeadline(seconds);
        OutputExcerpt output = new OutputExcerpt();
        OptionalInt status = workspace.run(argv, timeout, output);
        String ending = status.isPresent()
                ? "Exit code " + status.getAsInt() + "."
                : "Killed at its time limit of " + timeout.toSeconds() + " s.";
        return (ending + "\n" + output.take()).stripTrailing();
    }
}
