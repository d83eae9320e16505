package dev.rivumi.agent.conversation;

import static dev.rivumi.agent.tool.Tool.Parameter.optional;
import static dev.rivumi.agent.tool.Tool.Parameter.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.agent.tool.OutputExcerpt;
import dev.rivumi.agent.tool.Tool;
import dev.rivumi.agent.tool.ToolArguments;
import dev.rivumi.agent.tool.ToolException;
import dev.rivumi.runtime.PythonResult;
import dev.rivumi.runtime.PythonSession;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the model's Python in one session, and puts each cell's result into words. */
final class PythonTool {
    private static final int DEFAULT_SECONDS = 120;

    private final Supplier<Sandbox> sandbox;
    private final Lock turn = new ReentrantLock(true);
    private @Nullable PythonSession session;

    PythonTool(Supplier<Sandbox> sandbox) {
        this.sandbox = sandbox;
    }

    /** Returns the tool, which also hands over each cell's whole result. */
    Tool tool(Consumer<PythonResult> cells) {
        return new Tool(
                ConversationTools.RUN_PYTHON,
                "Runs Python in the workspace as a notebook's cell, keeping variables between calls. Shows what it"
                        + " prints and its last expression. Open matplotlib figures are returned as images.",
                List.of(
                        required("code", "string", "The Python code."),
                        optional("timeout_seconds", "integer", DEFAULT_SECONDS + " by default.")),
                arguments -> run(arguments, cells));
    }

    private String run(ToolArguments arguments, Consumer<PythonResult> cells) throws ToolException {
        String code = arguments.text("code");
        long seconds = Math.min(
                arguments.number("timeout_seconds", DEFAULT_SECONDS), ConversationTools.LONGEST_CALL.toSeconds());
        awaitTurn();
        try {
            boolean first = session == null;
            if (session == null) {
                session = PythonSession.in(sandbox.get());
            }
            PythonResult cell = session.run(code, Duration.ofSeconds(seconds));
            cells.accept(cell);
            return describe(cell, seconds, first);
        } catch (SandboxException e) {
            if (e.kind() == SandboxException.Kind.UNSUPPORTED) {
                throw new ToolException("This sandbox cannot keep a Python session. Use run_command with python3.");
            }
            throw e;
        } finally {
            turn.unlock();
        }
    }

    /** The cell before may take minutes, and a caller that gives up meanwhile must get its thread back. */
    private void awaitTurn() {
        try {
            turn.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SandboxException(
                    SandboxException.Kind.INTERRUPTED, "Interrupted while an earlier cell was running.", e);
        }
    }

    private static String describe(PythonResult cell, long seconds, boolean first) {
        List<String> parts = new ArrayList<>(List.of(cell.text().stripTrailing()));
        cell.value().ifPresent(parts::add);
        cell.error().map(String::stripTrailing).ifPresent(parts::add);
        if (cell.timedOut()) {
            parts.add("[Interrupted at its time limit of " + seconds + " s.]");
        }
        if (cell.variablesLost()) {
            parts.add("[Python has ended, and all variables were lost. The next call starts afresh.]");
        } else if (first && cell.error().orElse("").contains("NameError")) {
            // Saved state that has expired, or was in a temporary store, leaves no sign of the earlier session.
            parts.add("[This is a new Python session. Any variables of earlier calls were lost.]");
        }
        if (!cell.images().isEmpty()) {
            parts.add("[Returned " + cell.images().size() + (cell.images().size() == 1 ? " image.]" : " images.]"));
        }
        parts.removeIf(String::isEmpty);
        return parts.isEmpty() ? "It ran, and showed nothing." : excerpt(String.join("\n", parts));
    }

    private static String excerpt(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        OutputExcerpt excerpt = new OutputExcerpt();
        excerpt.write(bytes, 0, bytes.length);
        return excerpt.take();
    }
}
