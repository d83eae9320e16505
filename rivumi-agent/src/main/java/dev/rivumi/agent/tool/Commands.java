package dev.rivumi.agent.tool;

import static dev.rivumi.agent.tool.Tool.Parameter.optional;
import static dev.rivumi.agent.tool.Tool.Parameter.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** Running the model's commands. */
public final class Commands {
    private static final int DEFAULT_SECONDS = 120;

    /** Linux refuses a longer argument. */
    private static final int MAX_COMMAND_BYTES = 128 * 1024 - 1;

    /** How a command ended, with a report for the model. */
    private record Outcome(boolean succeeded, String report) {}

    private final Workspace workspace;
    private final Supplier<Instant> deadline;

    public Commands(Workspace workspace, Supplier<Instant> deadline) {
        this.workspace = workspace;
        this.deadline = deadline;
    }

    /** Models write for Bash, and another shell does something else with much of that, without a word. */
    Tool tool() {
        boolean hasBash = run(List.of("bash", "-c", ":"), DEFAULT_SECONDS).succeeded();
        return new Tool(
                "run_command",
                "Runs a command in the workspace, without input. Whatever it leaves running is killed. "
                        + (hasBash
                                ? "The shell is bash."
                                : "The shell is POSIX sh, as there is no bash: do not use {a,b}, &>, [[ or arrays."),
                List.of(
                        required("command", "string", "The shell command."),
                        optional("timeout_seconds", "integer", DEFAULT_SECONDS + " by default.")),
                arguments -> runForModel(hasBash ? "bash" : "sh", arguments));
    }

    private String runForModel(String shell, Arguments arguments) throws ToolException {
        String command = arguments.systemText("command");
        if (command.getBytes(UTF_8).length > MAX_COMMAND_BYTES) {
            throw new ToolException("The command is too long. Put its data in a file.");
        }
        int seconds = arguments.number("timeout_seconds", DEFAULT_SECONDS);
        workspace.approve(List.of("sh", "-c", command));
        return run(List.of(shell, "-c", command), seconds).report();
    }

    private Outcome run(List<String> argv, int maxSeconds) {
        long secondsLeft = Duration.between(Instant.now(), deadline.get()).toSeconds() + 1;
        long seconds = Math.max(1, Math.min(maxSeconds, secondsLeft));
        Excerpt output = new Excerpt();
        try {
            OptionalInt status = workspace.run(argv, Duration.ofSeconds(seconds), output);
            String ending = status.isPresent()
                    ? "Exit code " + status.getAsInt() + "."
                    : "Killed at its time limit of " + seconds + " s.";
            return new Outcome(status.orElse(-1) == 0, (ending + "\n" + output.text()).stripTrailing());
        } catch (ToolException e) {
            return new Outcome(false, "Not run: " + e.getMessage());
        }
    }
}
