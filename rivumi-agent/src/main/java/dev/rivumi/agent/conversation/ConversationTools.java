package dev.rivumi.agent.conversation;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.ModelReply.ToolCall;
import dev.rivumi.agent.model.Prompt.ToolResult;
import dev.rivumi.agent.model.Prompt.ToolSpec;
import dev.rivumi.agent.model.ToolCallReader;
import dev.rivumi.agent.tool.CommandTools;
import dev.rivumi.agent.tool.Toolbox;
import dev.rivumi.agent.tool.Workspace;
import dev.rivumi.agent.workspace.SandboxWorkspace;
import dev.rivumi.runtime.PythonResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The tools of one running sandbox, with its Python session and its background commands. Thread-safe. */
public final class ConversationTools {
    public static final String RUN_PYTHON = "run_python";

    /** A conversation has no wall time that would bound what the model asks for. */
    static final Duration LONGEST_CALL = Duration.ofMinutes(10);

    private static final String ENDED =
            " Python variables, background commands and unsaved files were lost. The next call starts it again.";

    private final Toolbox filesAndCommands;
    private final PythonTool python;
    private final AtomicReference<String> untold;

    /** The first output begins with the notice, which may be empty. */
    ConversationTools(Supplier<Sandbox> sandbox, String notice) {
        Workspace workspace = new SandboxWorkspace(sandbox, path -> true, command -> Optional.empty());
        CommandTools commands = new CommandTools(workspace, () -> Instant.now().plus(LONGEST_CALL));
        filesAndCommands = Toolbox.forFiles(workspace, path -> true).with(commands.tools());
        python = new PythonTool(sandbox);
        untold = new AtomicReference<>(notice);
    }

    public static List<ToolSpec> specs() {
        Supplier<Sandbox> none = () -> {
            throw new IllegalStateException("Describing the tools needs no sandbox.");
        };
        return new ConversationTools(none, "").toolbox(cell -> {}).specs();
    }

    /** Carries out a call. If it runs a Python cell, the consumer gets that cell's whole result. */
    public ToolResult call(String tool, String arguments, Consumer<PythonResult> cells) {
        ToolCall call = new ToolCallReader().read(JsonValue.NULL, JsonValue.of(tool), JsonValue.of(arguments));
        ToolResult result = carryOut(call, toolbox(cells));
        return new ToolResult(call.id(), untold.getAndSet("") + result.text(), result.failed());
    }

    private Toolbox toolbox(Consumer<PythonResult> cells) {
        return filesAndCommands.with(List.of(python.tool(cells)));
    }

    private static ToolResult carryOut(ToolCall call, Toolbox toolbox) {
        try {
            return toolbox.call(call);
        } catch (SandboxException e) {
            return switch (e.kind()) {
                case GONE -> Toolbox.failure(call, "The sandbox has ended." + ENDED);
                case OUT_OF_MEMORY -> Toolbox.failure(call, "The sandbox ran out of memory." + ENDED);
                default -> throw e;
            };
        }
    }
}
